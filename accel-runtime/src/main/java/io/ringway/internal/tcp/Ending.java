package io.ringway.internal.tcp;

import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Shuts a stream down and closes it, so that the peer finds the same end on both paths. */
final class Ending {
  private final Stream stream;
  private final KernelSocket kernel;
  private final SocketSlot counters;
  private final Inbound inbound;
  private final Outbound outbound;

  /**
   * The two directions, and the selectors of a closed channel. The last to retire ends the link.
   */
  private final AtomicInteger users = new AtomicInteger(2);

  /** Keeps a thread that a shutdown has freed from closing the channel under that shutdown. */
  private final Object shutdownLock = new Object();

  // Written under the stream's monitor.
  private volatile boolean closed;
  private boolean closing;
  private boolean resetOnClose;
  private boolean awaitsDeregistration;

  Ending(
      Stream stream, KernelSocket kernel, SocketSlot counters, Inbound inbound, Outbound outbound) {
    this.stream = stream;
    this.kernel = kernel;
    this.counters = counters;
    this.inbound = inbound;
    this.outbound = outbound;
  }

  boolean isClosed() {
    return closed;
  }

  /** For a holder of the stream's monitor. */
  boolean refusesLinks() {
    return closing;
  }

  void shutdownInput() throws IOException {
    synchronized (shutdownLock) {
      shutdown(inbound);
      kernel.shutdownInput();
    }
  }

  void shutdownOutput() throws IOException {
    synchronized (shutdownLock) {
      shutdown(outbound);
      kernel.shutdownOutput();
    }
  }

  void close(boolean registered) {
    boolean linked = refuseLinks();
    if (linked && registered && !outbound.owner.isBlocking()) {
      endOutputUnlessAborting();
    }
    boolean reset = linked && prepareReset();
    synchronized (stream) {
      if (closed) {
        return;
      }
      if (linked && registered) {
        users.incrementAndGet();
        awaitsDeregistration = true;
      }
      resetOnClose = reset;
      closed = true;
    }
    stream.onClosed();
    tellPeer();
  }

  /** Returns whether there is a link. One that came later would miss a close's reset. */
  private boolean refuseLinks() {
    synchronized (shutdownLock) {
      synchronized (stream) {
        closing = true;
        return stream.link() != null;
      }
    }
  }

  void onDeregistered() {
    synchronized (stream) {
      if (!awaitsDeregistration) {
        return;
      }
      awaitsDeregistration = false;
      resetOnClose |=
          UnreadBytes.onLink(stream) > 0 || UnreadBytes.aheadOfLink(stream, inbound) > 0;
    }
    onUserRetired();
  }

  private void endOutputUnlessAborting() {
    try {
      if (!kernel.abortsOnClose()) {
        shutdownOutput();
      }
    } catch (IOException closedByInterrupt) {
      // The close that follows ends the output.
    }
  }

  /** A close resets the connection if input is unread on either path, and both paths must agree. */
  private boolean prepareReset() {
    boolean unread = UnreadBytes.onLink(stream) > 0;
    try {
      if (unread) {
        kernel.resetOnClose();
      }
      return unread || kernel.closeWouldReset();
    } catch (IOException closedByInterrupt) {
      return unread;
    }
  }

  private void shutdown(Direction direction) {
    direction.shut();
    counters.state(SocketState.HALF_CLOSED);
    stream.upgrade().stopWaiting();
    tellPeer();
  }

  /** As with the kernel, the peer can see a close or a shutdown by the time that it returns. */
  private void tellPeer() {
    stream.wakeAll();
    inbound.finishChores();
    outbound.finishChores();
  }

  void onUserRetired() {
    if (users.decrementAndGet() > 0) {
      return;
    }
    Link current = stream.link();
    if (current == null) {
      counters.close();
    } else {
      stream.tap().close(resetOnClose);
      current.close(resetOnClose);
      current.release();
    }
  }
}
