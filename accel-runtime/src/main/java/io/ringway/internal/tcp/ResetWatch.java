package io.ringway.internal.tcp;

import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.spi.Link;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * Tells a stream when its kernel connection is reset from outside, as by {@code ss --kill}. Nobody
 * else would notice, since neither end uses the kernel's socket. Used by the service thread.
 */
final class ResetWatch implements Runnable {
  /** A peer that closes or dies resets the connection too. This lets the link's news come first. */
  private static final long GRACE_MILLIS = 250;

  private final ServiceLoop loop;
  private final Stream stream;
  private final KernelSocket kernel;
  private final int fd;
  private final boolean crossesNetwork;
  private boolean over;

  ResetWatch(ServiceLoop loop, Stream stream, KernelSocket kernel, boolean crossesNetwork) {
    this.loop = loop;
    this.crossesNetwork = crossesNetwork;
    this.stream = stream;
    this.kernel = kernel;
    fd = kernel.descriptor();
  }

  void start() {
    try {
      loop.watchHangUp(fd, kernel::isOpen, this);
    } catch (IOException closedOrOutOfWatches) {
      // The link works without the watch.
    }
  }

  void stop() {
    loop.forget(fd, this);
  }

  @Override
  public void run() {
    try {
      Linux linux = loop.linux();
      boolean failed = linux.hasPendingError(fd);
      // The event may be that of an earlier socket with the same number.
      if ((failed || !linux.isConnected(fd)) && kernel.isOpen() && !over) {
        if (failed && isFirewallsReset(linux)) {
          tellLink(Link::reportKernelLost);
          stream.catchUpWithHolds();
        } else {
          loop.after(GRACE_MILLIS, () -> onHungUp(failed));
        }
        over = true;
      }
    } catch (IOException e) {
      throw new IllegalStateException("a link exists, so the bindings have loaded", e);
    }
  }

  /** The connection has ended, in a reset or else as far as its socket can tell. */
  private void onHungUp(boolean failed) {
    // A socket also hangs up when both ends have finished writing.
    if (failed || !stream.isOutputShut()) {
      tellLink(Link::sever);
    }
  }

  private void tellLink(Consumer<Link> news) {
    Link held = stream.retainLink();
    if (held != null) {
      news.accept(held);
      held.release();
    }
  }

  /**
   * A firewall may reset the connection for being idle, however busy its link is. If the other
   * host's socket was killed instead, the link brings that news.
   */
  private boolean isFirewallsReset(Linux linux) {
    if (!crossesNetwork || !stream.isWhollyOnLink()) {
      return false;
    }
    int errno = linux.takeError(fd);
    if (errno != ErrnoException.EPIPE) { // That is a reset after the peer's clean end.
      stream.onResetSwallowed();
    }
    return errno != ErrnoException.ECONNABORTED;
  }
}
