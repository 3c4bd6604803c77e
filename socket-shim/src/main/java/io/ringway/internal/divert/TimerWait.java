package io.ringway.internal.divert;

import io.ringway.internal.descriptor.Descriptors;
import io.ringway.internal.descriptor.EpollSet;
import io.ringway.internal.descriptor.KernelWait;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.jdk.JdkSystemCalls;
import io.ringway.internal.waiting.Wait;
import java.io.IOException;
import java.lang.invoke.MethodHandle;

/**
 * Netty's wait with a deadline, for which it may set a timerfd. The count of events is in the high
 * half of its result, and the low half says whether the timer is now set for that deadline.
 */
final class TimerWait implements KernelWait {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final int epoll;
  private final long events;
  private final int capacity;
  private final int timer;
  private final long threshold;
  private final MethodHandle call;
  private int timerIsSet;

  TimerWait(int epoll, long events, int capacity, int timer, long threshold, MethodHandle call) {
    this.epoll = epoll;
    this.events = events;
    this.capacity = capacity;
    this.timer = timer;
    this.threshold = threshold;
    this.call = call;
  }

  /** No time at all stands for no deadline. */
  long await(int seconds, int nanos) throws IOException {
    long timeout = seconds * NANOS_PER_SECOND + nanos;
    EpollSet set = Descriptors.of(epoll).epollSet();
    long count = set.await(events, capacity, timeout == 0 ? Wait.FOREVER : timeout, this);
    return count << Integer.SIZE | timerIsSet;
  }

  @Override
  public int await(long nanos) throws IOException {
    if (nanos == 0) {
      return JdkSystemCalls.epollNow(epoll, events, capacity);
    }
    long timeout = nanos == Wait.FOREVER ? 0 : nanos;
    int seconds = (int) (timeout / NANOS_PER_SECOND);
    int rest = (int) (timeout % NANOS_PER_SECOND);
    try {
      long result =
          (long) call.invokeExact(epoll, events, capacity, timer, seconds, rest, threshold);
      timerIsSet = (int) result & 0xff;
      return (int) (result >> Integer.SIZE);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }
}
