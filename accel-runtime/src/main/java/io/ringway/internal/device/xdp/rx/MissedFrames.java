package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.os.XdpSocket;
import java.io.IOException;
import java.util.List;

/**
 * The drops of an interface's zero-copy queues. A frame that finds no buffer there is lost in the
 * NIC, and its socket counts no drop. The socket only counts the driver's vain looks at the fill
 * ring, which also happen with nothing lost. So the NIC's count says how many frames were lost, and
 * the looks say which queue to charge: the last to have run dry, since a NIC reports late.
 */
public final class MissedFrames {
  public interface NicCounter {
    long read() throws IOException;
  }

  private static final int NO_QUEUE = -1;

  private final List<XdpSocket> sockets;
  private final NicCounter nic;
  private final long[] emptyLooks;
  private final long[] charged;
  private int lastDry = NO_QUEUE;
  private long lastCount;

  /** The NIC's counter starts from zero. */
  public MissedFrames(List<XdpSocket> sockets, NicCounter nic) {
    this.sockets = sockets;
    this.nic = nic;
    emptyLooks = new long[sockets.size()];
    charged = new long[sockets.size()];
  }

  /** The frames lost so far, by queue. */
  public synchronized long[] settle() throws IOException {
    if (sockets.stream().anyMatch(XdpSocket::isZeroCopy)) {
      long count = nic.read();
      findLastDry();
      // A reset of the NIC may start its count again.
      if (lastDry != NO_QUEUE && count > lastCount) {
        charged[lastDry] += count - lastCount;
      }
      lastCount = count;
    }
    return charged.clone();
  }

  private void findLastDry() throws IOException {
    long most = 0;
    for (int queue = 0; queue < sockets.size(); queue++) {
      XdpSocket socket = sockets.get(queue);
      long looks = socket.isZeroCopy() ? socket.emptyFillRingLooks() : 0;
      if (looks - emptyLooks[queue] > most) {
        most = looks - emptyLooks[queue];
        lastDry = queue;
      }
      emptyLooks[queue] = looks;
    }
  }
}
