package io.ringway.internal.device.xdp;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.bpf.FlowKey;
import io.ringway.internal.device.xdp.bpf.KernelRing;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.device.xdp.bpf.XdpProgram;
import io.ringway.internal.os.Bpf;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.Links;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Network.Nic;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.os.XdpSockets;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The kernel's objects for one interface: a socket on each queue, the maps, the program and its
 * link. Only this process's descriptors hold them, so they go however the process ends.
 */
final class Attachment {
  private static final int MAX_FLOWS = 16_384;

  /** The kernel frees a dead process's queues a moment after its death. */
  private static final int BIND_ATTEMPTS = 50;

  private static final long BIND_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  final Nic nic;
  final Bpf bpf;
  final List<XdpSocket> sockets = new ArrayList<>();

  private final List<Integer> descriptors = new ArrayList<>();
  private int flowMap;
  private long missedFramesBefore;

  private Attachment(Nic nic, Bpf bpf) {
    this.nic = nic;
    this.bpf = bpf;
  }

  /** Attaches with an empty flow map, which redirects nothing. A refusal leaves nothing behind. */
  static Attachment open(String name, Settings settings) throws XdpRefusal, IOException {
    int depth = settings.get(Setting.XDP_DEPTH);
    Nic nic = Preflight.find(name);
    Preflight.capabilities();
    Preflight.mtu(nic);
    Preflight.lockedMemory(Umem.bytes(nic.queues(), depth));
    Preflight.vacancy(nic);
    Preflight.vlanTags(nic, settings);
    Attachment attachment = new Attachment(nic, Bpf.load());
    try {
      attachment.attach(depth, settings.get(Setting.XDP_ZEROCOPY));
      return attachment;
    } catch (ErrnoException e) {
      attachment.close();
      throw new XdpRefusal(reasonFor(e), String.valueOf(e.getMessage()));
    }
  }

  int flowMap() {
    return flowMap;
  }

  /** The frames that the NIC has lost for want of a buffer, since before the attachment. */
  long missedFrames() throws IOException {
    Links.Link link = Links.load().find(nic.index());
    return link == null ? 0 : link.missedFrames() - missedFramesBefore;
  }

  private void attach(int depth, boolean tryZeroCopy) throws IOException {
    missedFramesBefore = missedFrames();
    for (int queue = 0; queue < nic.queues(); queue++) {
      int sendDepth = queue == 0 ? Umem.SEND_DEPTH : 0;
      sockets.add(XdpSockets.load().open(Umem.CHUNK_BYTES, depth, sendDepth));
    }
    flowMap = keep(bpf.createHashMap(FlowKey.BYTES, MAX_FLOWS));
    int socketMap = keep(bpf.createSocketMap(nic.queues()));
    long[] instructions = XdpProgram.assemble(nic.mac(), flowMap, socketMap);
    int program = keep(bpf.loadXdpProgram("ringway", instructions));
    keep(bpf.attach(program, nic.index()));
    for (int queue = 0; queue < nic.queues(); queue++) {
      fillAndBind(sockets.get(queue), nic.index(), queue, tryZeroCopy);
      ByteBuffer key = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
      bpf.put(socketMap, key.putInt(queue).array(), sockets.get(queue).fd());
    }
  }

  /** A zero-copy driver takes its buffers during the bind, and receives nothing without them. */
  static void fillAndBind(XdpSocket socket, int interfaceIndex, int queue, boolean tryZeroCopy)
      throws IOException {
    KernelRing fill = KernelRing.ofAddresses(socket.fillRing());
    for (int frame = 0; frame < fill.depth(); frame++) {
      fill.putAddress(frame, (long) frame * Umem.CHUNK_BYTES);
    }
    fill.produceRelease(fill.depth());
    for (int attempt = 1; ; attempt++) {
      try {
        socket.bind(interfaceIndex, queue, tryZeroCopy);
        return;
      } catch (ErrnoException e) {
        if (e.errno() != ErrnoException.EBUSY || attempt == BIND_ATTEMPTS) {
          throw e;
        }
        LockSupport.parkNanos(BIND_PAUSE_NANOS);
      }
    }
  }

  private int keep(int fd) {
    descriptors.add(fd);
    return fd;
  }

  private void close() throws IOException {
    descriptors.forEach(Linux.load()::close);
    sockets.forEach(XdpSocket::close);
  }

  private static Reason reasonFor(ErrnoException failure) {
    return switch (failure.errno()) {
      case ErrnoException.EPERM -> Reason.XDP_NO_CAPABILITY;
      case ErrnoException.EBUSY, ErrnoException.EEXIST -> Reason.XDP_BUSY;
      case ErrnoException.ENOBUFS -> Reason.XDP_MEMLOCK;
      case ErrnoException.ERANGE -> Reason.XDP_MTU;
      case ErrnoException.EMFILE, ErrnoException.ENFILE -> Reason.NO_DESCRIPTORS;
      default -> Reason.XDP_UNSUPPORTED;
    };
  }
}
