package io.ringway.internal.waiting;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Poller;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/**
 * The half of a {@link Doorbell} that every device shares: an eventfd that ends a selector's sleep.
 * Each device adds its own ready queue, and sees to it that no signal follows the close.
 */
public abstract class EventDoorbell implements Doorbell {
  private final Linux linux;
  private final int eventFd;
  private final boolean channelIsEpollSet;
  private final @Nullable SelectableChannel channel;

  /** For a process with no descriptor to spare. It has no eventfd, and cannot be signalled. */
  protected EventDoorbell(Linux linux) {
    this.linux = linux;
    eventFd = -1;
    channelIsEpollSet = false;
    channel = null;
  }

  /**
   * If {@code alsoWakers} has descriptors, each of them ends the sleep too while it is readable.
   */
  protected EventDoorbell(Linux linux, Doorbells doorbells, int... alsoWakers) throws IOException {
    this.linux = linux;
    eventFd = linux.createEventFd();
    channelIsEpollSet = alsoWakers.length > 0;
    try {
      channel =
          channelIsEpollSet
              ? wrapEpollSet(doorbells, alsoWakers)
              : JdkInternals.wrapDescriptor(doorbells.provider(), eventFd);
    } catch (IOException e) {
      linux.close(eventFd);
      throw e;
    }
  }

  private SelectableChannel wrapEpollSet(Doorbells doorbells, int[] others) throws IOException {
    Poller set = linux.createPoller();
    try {
      set.add(eventFd);
      for (int fd : others) {
        set.add(fd);
      }
      return JdkInternals.wrapDescriptor(doorbells.provider(), set.fd());
    } catch (IOException e) {
      set.close();
      throw e;
    }
  }

  /** A copy of the eventfd, with which another process can signal. */
  protected final int duplicateEventFd() throws IOException {
    return linux.duplicate(eventFd);
  }

  protected final void signal() {
    linux.signalEventFd(eventFd);
  }

  @Override
  public final @Nullable SelectableChannel channel() {
    return channel;
  }

  @Override
  public void silence() {
    linux.drainEventFd(eventFd);
  }

  @Override
  public void close() {
    if (channelIsEpollSet) {
      linux.close(eventFd);
    }
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
