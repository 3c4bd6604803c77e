package io.ringway.internal.os.jnr.net;

import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;

import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.os.jnr.Block;
import io.ringway.internal.os.jnr.Native;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * The socket that linux/if_xdp.h describes. Its send ring belongs to a second socket on the same
 * frames, which nobody polls: a poll sends whatever waits, and tells no one of a drop.
 */
final class AfXdpSocket implements XdpSocket {
  private static final int AF_XDP = 44;
  private static final int SOCK_RAW = 3;
  private static final int SOL_XDP = 283;
  private static final int XDP_MMAP_OFFSETS = 1;
  private static final int XDP_UMEM_REG = 4;
  private static final int XDP_STATISTICS = 7;
  private static final int XDP_OPTIONS = 8;
  private static final int XDP_OPTIONS_ZEROCOPY = 1;
  private static final short XDP_SHARED_UMEM = 1;
  private static final short XDP_COPY = 2;
  private static final short XDP_USE_NEED_WAKEUP = 8;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_SHARED = 1;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  private static final int UMEM_REG_BYTES = 32;
  private static final int SOCKADDR_BYTES = 16;

  // In longs, within struct xdp_statistics and struct xdp_mmap_offsets.
  private static final int RX_DROPPED = 0;
  private static final int RX_RING_FULL = 3;
  private static final int RX_FILL_RING_EMPTY_DESCS = 4;
  private static final int STATISTICS_LONGS = 6;
  private static final int OFFSETS_LONGS = 16;

  private enum Kind {
    RECEIVE(2, 0, 0L, 16),
    SEND(3, 4, 0x8000_0000L, 16),
    FILL(5, 8, 0x1_0000_0000L, 8),
    COMPLETION(6, 12, 0x1_8000_0000L, 8);

    final int option;
    final int offsetsIndex;
    final long mmapOffset;
    final int entryBytes;

    Kind(int option, int offsetsIndex, long mmapOffset, int entryBytes) {
      this.option = option;
      this.offsetsIndex = offsetsIndex;
      this.mmapOffset = mmapOffset;
      this.entryBytes = entryBytes;
    }
  }

  private record Mapped(long address, int length) {}

  private final List<Mapped> mappings = new ArrayList<>();
  private final List<Integer> descriptors = new ArrayList<>();
  private final int fd;
  private final int sendFd;
  private final ByteBuffer frames;
  private final Ring fill;
  private final Ring receive;
  private final Ring send;
  private final Ring completion;
  private boolean zeroCopy;

  AfXdpSocket(int frameBytes, int receiveDepth, int sendDepth) throws IOException {
    try {
      fd = openSocket();
      sendFd = sendDepth == 0 ? fd : openSocket();
      frames = registerFrames(frameBytes, receiveDepth + sendDepth);
      fill = createRing(fd, Kind.FILL, receiveDepth);
      receive = createRing(fd, Kind.RECEIVE, receiveDepth);
      send = createRing(sendFd, Kind.SEND, Math.max(sendDepth, 1));
      // The kernel refuses a socket without a completion ring, even one that never sends.
      completion = createRing(fd, Kind.COMPLETION, Math.max(sendDepth, 1));
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private int openSocket() throws IOException {
    int socket = check("AF_XDP socket", C.socket(AF_XDP, SOCK_RAW | Native.CLOEXEC, 0));
    descriptors.add(socket);
    return socket;
  }

  private ByteBuffer registerFrames(int frameBytes, int count) throws IOException {
    int length = frameBytes * count;
    long address = map(length, MAP_PRIVATE_ANONYMOUS, -1, 0);
    ByteBuffer umem = Block.struct(UMEM_REG_BYTES).putLong(address).putLong(length);
    setOption(fd, "XDP_UMEM_REG", XDP_UMEM_REG, umem.putInt(frameBytes));
    return Native.view(address, length).order(ByteOrder.BIG_ENDIAN);
  }

  private Ring createRing(int socket, Kind kind, int depth) throws IOException {
    setOption(socket, "AF_XDP ring", kind.option, Block.struct(Integer.BYTES).putInt(depth));
    long[] offsets = getOption("XDP_MMAP_OFFSETS", XDP_MMAP_OFFSETS, OFFSETS_LONGS);
    int producer = (int) offsets[kind.offsetsIndex];
    int consumer = (int) offsets[kind.offsetsIndex + 1];
    int entries = (int) offsets[kind.offsetsIndex + 2];
    int flags = (int) offsets[kind.offsetsIndex + 3];
    int length = entries + depth * kind.entryBytes;
    ByteBuffer memory = Native.view(map(length, MAP_SHARED, socket, kind.mmapOffset), length);
    return new Ring(memory, producer, consumer, flags, entries, depth);
  }

  private long map(int length, int flags, int file, long offset) throws IOException {
    long address = check("mmap", C.mmap(0, length, PROT_READ_WRITE, flags, file, offset));
    mappings.add(new Mapped(address, length));
    return address;
  }

  private static void setOption(int socket, String name, int option, ByteBuffer value)
      throws IOException {
    check(name, C.setsockopt(socket, SOL_XDP, option, Block.arrayOf(value), value.capacity()));
  }

  private long[] getOption(String name, int option, int longs) throws IOException {
    ByteBuffer struct = Block.struct(longs * Long.BYTES);
    check(
        name,
        C.getsockopt(fd, SOL_XDP, option, Block.arrayOf(struct), new int[] {struct.capacity()}));
    long[] value = new long[longs];
    struct.asLongBuffer().get(value);
    return value;
  }

  @Override
  public int fd() {
    return fd;
  }

  @Override
  public ByteBuffer frames() {
    return frames;
  }

  @Override
  public Ring fillRing() {
    return fill;
  }

  @Override
  public Ring receiveRing() {
    return receive;
  }

  @Override
  public Ring sendRing() {
    return send;
  }

  @Override
  public Ring completionRing() {
    return completion;
  }

  /** Given neither XDP_COPY nor XDP_ZEROCOPY, the kernel tries zero-copy and then copy mode. */
  @Override
  public void bind(int interfaceIndex, int queue, boolean tryZeroCopy) throws IOException {
    bind(fd, (short) (XDP_USE_NEED_WAKEUP | (tryZeroCopy ? 0 : XDP_COPY)), interfaceIndex, queue);
    if (sendFd != fd) {
      bind(sendFd, XDP_SHARED_UMEM, interfaceIndex, queue);
    }
    // The flags are 32 bits, which on a little-endian machine are the low half.
    zeroCopy = (getOption("XDP_OPTIONS", XDP_OPTIONS, 1)[0] & XDP_OPTIONS_ZEROCOPY) != 0;
  }

  @Override
  public boolean isZeroCopy() {
    return zeroCopy;
  }

  private void bind(int socket, short flags, int interfaceIndex, int queue) throws IOException {
    ByteBuffer address = Block.struct(SOCKADDR_BYTES).putShort((short) AF_XDP);
    address.putShort(flags).putInt(interfaceIndex).putInt(queue).putInt(fd);
    check("AF_XDP bind", C.bind(socket, Block.arrayOf(address), SOCKADDR_BYTES));
  }

  @Override
  public int wakeSender() {
    return C.send(sendFd, 0, 0, MSG_DONTWAIT) == -1 ? Native.errno() : 0;
  }

  @Override
  public void wakeReceiver() {
    C.recv(fd, 0, 0, MSG_DONTWAIT);
  }

  @Override
  public long drops() throws IOException {
    long[] statistics = getOption("XDP_STATISTICS", XDP_STATISTICS, STATISTICS_LONGS);
    return statistics[RX_DROPPED] + statistics[RX_RING_FULL];
  }

  @Override
  public long emptyFillRingLooks() throws IOException {
    return getOption("XDP_STATISTICS", XDP_STATISTICS, STATISTICS_LONGS)[RX_FILL_RING_EMPTY_DESCS];
  }

  @Override
  public void close() {
    descriptors.forEach(C::close);
    mappings.forEach(mapped -> C.munmap(mapped.address(), mapped.length()));
  }
}
