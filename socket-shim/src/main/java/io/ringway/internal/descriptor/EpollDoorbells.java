package io.ringway.internal.descriptor;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.waiting.Doorbell;
import io.ringway.internal.waiting.Doorbells;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Doorbells in a program's own epoll set. */
final class EpollDoorbells extends Doorbells {
  private final int set;
  private @Nullable Doorbell[] byDescriptor = {};

  EpollDoorbells(int set) {
    this.set = set;
  }

  @Override
  public SelectorProvider provider() {
    return JdkInternals.newDefaultProvider();
  }

  @Override
  protected void listenTo(Doorbell doorbell, SelectableChannel channel) throws IOException {
    int fd = JdkInternals.descriptorOf(channel);
    int errno = Epoll.watch(set, fd, Epoll.IN);
    if (errno != 0) {
      throw new IOException("epoll_ctl failed with errno " + errno);
    }
    if (fd >= byDescriptor.length) {
      byDescriptor = Arrays.copyOf(byDescriptor, fd + 1);
    }
    byDescriptor[fd] = doorbell;
  }

  /** The peer holds a copy of the eventfd, so closing ours would leave it in the set. */
  @Override
  protected void stopListeningTo(SelectableChannel channel) {
    int fd = JdkInternals.descriptorOf(channel);
    Epoll.unwatch(set, fd);
    byDescriptor[fd] = null;
  }

  /** Returns whether the descriptor, which the kernel has reported, is a doorbell's. */
  boolean silence(int fd) {
    Doorbell doorbell = fd < byDescriptor.length ? byDescriptor[fd] : null;
    if (doorbell != null) {
      doorbell.silence();
    }
    return doorbell != null;
  }
}
