package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout.PeerRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import java.lang.invoke.VarHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What closed sockets moved through the kernel, by reason and peer. When the table is full, a
 * socket that moved more than the least of its records takes that one's place. Not thread-safe.
 */
@SuppressWarnings("EnumOrdinal") // The segment names each code.
final class PeerTable {
  static final int ENTRIES = 256;

  private final ByteBuffer memory;
  private final int offset;
  private final SlotTable records;

  // Searched in order, so that a close to a known peer allocates nothing.
  private final long[] keys = new long[ENTRIES];
  private final long[] bytes = new long[ENTRIES];
  private final @Nullable InetAddress[] hosts = new InetAddress[ENTRIES];
  private int used;

  PeerTable(Segment segment) {
    memory = segment.memory;
    offset = segment.offset(RegionType.PEERS);
    records = new SlotTable(segment, RegionType.PEERS);
  }

  void add(SocketSlot socket, long kernelBytes) {
    InetSocketAddress local = socket.local;
    InetSocketAddress remote = socket.remote;
    if (local == null) {
      return;
    }
    InetAddress host = remote == null ? null : remote.getAddress();
    // A client's own port is a matter of chance.
    int localPort = remote == null || socket.accepted ? local.getPort() : 0;
    int remotePort = remote == null || socket.accepted ? 0 : remote.getPort();
    long key = key(socket, host, localPort, remotePort);
    int least = 0;
    for (int i = 0; i < used; i++) {
      if (keys[i] == key && Objects.equals(hosts[i], host)) {
        int at = beginChange(i);
        bytes[i] += kernelBytes;
        endChange(at, memory.getLong(at + PeerRecord.SOCKETS) + 1, bytes[i]);
        return;
      }
      least = bytes[i] < bytes[least] ? i : least;
    }
    boolean hasRoom = records.take() != Slot.UNLISTED;
    if (hasRoom || (used > 0 && kernelBytes > bytes[least])) {
      int index = hasRoom ? used++ : least;
      keys[index] = key;
      hosts[index] = host;
      bytes[index] = kernelBytes;
      int at = beginChange(index);
      memory
          .put(at + PeerRecord.PROTOCOL, (byte) socket.protocol.ordinal())
          .put(at + PeerRecord.REASON, (byte) socket.reason.ordinal())
          .putShort(at + PeerRecord.LOCAL_PORT, (short) localPort);
      Fields.putAddress(memory, at + PeerRecord.REMOTE, remote);
      endChange(at, 1, kernelBytes);
    }
  }

  /** All that tells records apart but the host, of which it holds only a hash. */
  private static long key(
      SocketSlot socket, @Nullable InetAddress host, int localPort, int remotePort) {
    long key = Objects.hashCode(host);
    key = (key << 2) | socket.protocol.ordinal();
    key = (key << Byte.SIZE) | socket.reason.ordinal();
    key = (key << Short.SIZE) | localPort;
    return (key << Short.SIZE) | remotePort;
  }

  private int beginChange(int index) {
    int at = offset + index * PeerRecord.BYTES;
    memory.putLong(at + PeerRecord.SEQUENCE, memory.getLong(at + PeerRecord.SEQUENCE) | 1);
    VarHandle.releaseFence();
    return at;
  }

  private void endChange(int at, long sockets, long kernelBytes) {
    memory.putLong(at + PeerRecord.SOCKETS, sockets);
    memory.putLong(at + PeerRecord.KERNEL_BYTES, kernelBytes);
    VarHandle.releaseFence();
    memory.putLong(at + PeerRecord.SEQUENCE, memory.getLong(at + PeerRecord.SEQUENCE) + 1);
  }
}
