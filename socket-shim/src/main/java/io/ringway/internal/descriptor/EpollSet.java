package io.ringway.internal.descriptor;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.config.Setting;
import io.ringway.internal.waiting.Clock;
import io.ringway.internal.waiting.KernelBudget;
import io.ringway.internal.waiting.RingPoller;
import io.ringway.internal.waiting.Spinner;
import io.ringway.internal.waiting.Wait;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Adds the readiness of links to one of the program's epoll sets. It waits as a selector does:
 * poll, spin, arm, look once more, sleep. One thread at a time calls {@link #await}.
 */
public final class EpollSet implements Wait {
  private static final int POLLS_PER_CLOCK_READ = 32;

  /** So many events in a row make a socket the set's only talker. */
  private static final int MONOLOGUE = 8;

  final int number;

  private final EpollDoorbells doorbells;
  private final RingPoller rings;
  private final Spinner spinner =
      new Spinner(Boot.settings().get(Setting.SPIN).toNanos(), Clock.SYSTEM);
  private final KernelBudget budget = new KernelBudget(false, System.nanoTime());

  // Guarded by the queue.
  private final Deque<Registration> rechecks = new ArrayDeque<>();
  private boolean closed;

  // A waker stores its news and then loads `asleep`; the sleeper does the opposite.
  private volatile boolean hasRechecks;
  private final AtomicReference<@Nullable Registration> wakeUp = new AtomicReference<>();
  private volatile boolean asleep;

  /** Until then the kernel reports nothing of Ringway's. */
  private volatile boolean hasHadLinks;

  private volatile int onlyTalker = -1;

  // The waiting thread's alone.
  private final Set<Registration> watched = new HashSet<>();
  private final Deque<Registration> found = new ArrayDeque<>();
  private @Nullable KernelWait kernel;
  private long array;
  private int kernelEvents;
  private int polls;
  private int lastTalker;
  private int eventsInARow;

  EpollSet(int number) {
    this.number = number;
    doorbells = new EpollDoorbells(number);
    rings = new RingPoller(doorbells);
  }

  /** Does what {@code epoll_wait} would, and returns what {@code kernelWait} does. */
  public int await(long events, int capacity, long timeoutNanos, KernelWait kernelWait)
      throws IOException {
    array = events;
    kernelEvents = 0;
    // What the last wait had no room for comes first, so that neither path starves the other.
    int count = addFound(capacity);
    if (count > 0) {
      return count;
    }
    kernel = kernelWait;
    try {
      gather(timeoutNanos);
    } finally {
      kernel = null;
    }
    if (found.isEmpty()) {
      return kernelEvents;
    }
    rings.onFruitfulSelection();
    return addFound(capacity);
  }

  private void gather(long timeoutNanos) throws IOException {
    pollRings();
    boolean maySpin = rings.hasSockets();
    if (timeoutNanos == 0 && found.isEmpty()) {
      askKernel(0);
      return;
    }
    if (maySpin) {
      lookIfDue();
    }
    if (!isOver() && spinner.await(this, maySpin, timeoutNanos) == Outcome.TIMED_OUT && maySpin) {
      askKernel(0); // The spin may have taken all of the time, and left no sleep to do this.
    }
  }

  private int addFound(int capacity) {
    int count = Math.max(kernelEvents, 0);
    while (count < capacity && !found.isEmpty()) {
      Registration registration = found.remove();
      int events = registration.takeFound();
      if (events != 0) {
        report(count++, registration.descriptor.number, events);
      }
    }
    return count;
  }

  @Override
  public boolean poll() throws IOException {
    pollRings();
    if (!isOver() && (budget.isOwed() || ++polls % POLLS_PER_CLOCK_READ == 0)) {
      lookIfDue();
    }
    return isOver();
  }

  @Override
  public void sleep(long nanos) throws IOException {
    asleep = true;
    try {
      askKernel(rings.arm() && !hasRechecks && wakeUp.get() == null ? nanos : 0);
    } finally {
      asleep = false;
      rings.disarm();
    }
  }

  private boolean isOver() {
    return kernelEvents != 0 || !found.isEmpty();
  }

  private void pollRings() {
    Registration woken = wakeUp.get() == null ? null : wakeUp.getAndSet(null);
    if (woken != null) {
      onFound(woken, Epoll.IN);
    }
    applyRechecks();
    rings.poll();
    if (hasRechecks) { // The poll may have moved an input to its other path.
      applyRechecks();
      rings.poll();
    }
  }

  private void lookIfDue() throws IOException {
    if (budget.isOwed() || budget.hasIntervalPassed(System.nanoTime())) {
      askKernel(0);
    }
  }

  private void askKernel(long nanos) throws IOException {
    budget.beforeLook();
    kernelEvents = Objects.requireNonNull(kernel).await(nanos);
    if (hasHadLinks) {
      if (kernelEvents > 0) {
        kernelEvents = keepTheProgramsEvents();
      }
      budget.afterLook(kernelEvents > 0, System.nanoTime());
    }
  }

  private int keepTheProgramsEvents() {
    int kept = 0;
    for (int i = 0; i < kernelEvents; i++) {
      int fd = Epoll.descriptorAt(array, i);
      if (!EpollWaker.is(fd) && !doorbells.silence(fd)) {
        Descriptor descriptor = Descriptors.find(fd);
        int events = Epoll.eventsAt(array, i);
        int passed = descriptor == null ? 0 : descriptor.onKernelEvents(this, events);
        if (descriptor == null) { // The JDK's pipe for its own tasks, which is no talker.
          Epoll.put(array, kept++, fd, events);
        } else if (passed != 0) {
          report(kept++, fd, passed);
        }
      }
    }
    return kept;
  }

  private void report(int index, int fd, int events) {
    Epoll.put(array, index, fd, events);
    eventsInARow = fd == lastTalker ? Math.min(eventsInARow + 1, MONOLOGUE) : 1;
    lastTalker = fd;
    int only = eventsInARow == MONOLOGUE ? fd : -1;
    if (only != onlyTalker) {
      onlyTalker = only;
    }
  }

  /** Any thread may ask. */
  boolean hearsOnlyFrom(Descriptor descriptor) {
    return onlyTalker == descriptor.number;
  }

  void onFound(Registration registration, int events) {
    if (events != 0) {
      if (registration.found == 0) {
        found.add(registration);
      }
      registration.found |= events;
    }
  }

  /** The program has made a wake-up of its own, which a spinning thread must not pass over. */
  public void onSignalled() {
    if (hasHadLinks) {
      budget.owe();
    }
  }

  /**
   * Reports an edge-triggered eventfd as written, which saves both threads a system call. Returns
   * false if the caller must really write it.
   */
  boolean tryToWake(Registration eventFd) {
    return hasHadLinks
        && wakeUp.compareAndSet(null, eventFd)
        && !(asleep && wakeUp.compareAndSet(eventFd, null));
  }

  /** Any thread may call it, for a socket that has a link. */
  void recheck(Registration registration) {
    synchronized (rechecks) {
      if (registration.queued || closed) {
        return;
      }
      registration.queued = true;
      rechecks.add(registration);
      hasHadLinks = true;
      hasRechecks = true;
      if (asleep) {
        asleep = false;
        EpollWaker.wake(number);
      }
    }
  }

  private void applyRechecks() {
    while (hasRechecks) {
      Registration registration;
      synchronized (rechecks) {
        registration = rechecks.remove();
        registration.queued = false;
        hasRechecks = !rechecks.isEmpty();
      }
      if (registration.refresh(rings)) {
        watched.add(registration);
      } else {
        watched.remove(registration);
      }
    }
  }

  /** Comes after the last wait. */
  void close() {
    synchronized (rechecks) {
      closed = true;
    }
    for (Registration registration : watched) {
      registration.retire();
      rings.forget(registration);
    }
    rings.close();
  }
}
