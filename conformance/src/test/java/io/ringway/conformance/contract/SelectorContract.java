package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertQuiet;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Effort;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A selector's locks, wake-ups and end of life. */
class SelectorContract extends Contract {
  private Selector selector;
  private Pair pair;
  private SelectionKey key;

  @BeforeEach
  void registerAnIdleConnection() throws Exception {
    selector = selector();
    pair = pair();
    key = nonBlocking(pair.near()).register(selector, OP_READ);
  }

  @Test
  void droppedInterestDoesNotEndTheSelectThatAlsoRemovesACancelledKey() throws Exception {
    SelectionKey writable = nonBlocking(pipe().sink()).register(selector, OP_WRITE);
    assertThat(selector.select(ignored -> {})).isOne();
    writable.interestOps(0);
    key.cancel();
    long start = System.nanoTime();
    assertThat(selector.select(100)).isZero();
    assertThat(System.nanoTime() - start).isGreaterThan(TimeUnit.MILLISECONDS.toNanos(90));
  }

  @Test
  void selectHoldsTheMonitorsOfTheSelectorAndTheSelectedSetOnly() throws Exception {
    Set<SelectionKey> selected = selector.selectedKeys();
    Set<SelectionKey> keys = selector.keys();
    Background<Integer> select = Background.blockedIn(selector::select);

    enter(keys).result();
    List<Background<Void>> waiters = List.of(enter(selector), enter(selected));
    for (Background<Void> waiter : waiters) {
      Await.until(
          "a monitor is contended", () -> waiter.thread().getState() == Thread.State.BLOCKED);
    }
    selector.wakeup();

    assertThat(select.result()).isZero();
    for (Background<Void> waiter : waiters) {
      waiter.result();
    }
    assertThat(selector.selectedKeys()).isSameAs(selected);
  }

  @Test
  void registeringChangingInterestAndCancellingDoNotWaitForASelect() throws Exception {
    SocketChannel other = nonBlocking(pair().near());
    Background<Integer> select = Background.blockedIn(selector::select);

    Background.run(() -> other.register(selector, 0).interestOps(OP_READ).cancel()).result();

    assertThat(select.isDone()).isFalse();
    selector.wakeup();
    assertThat(select.result()).isZero();
  }

  @Test
  void dataWakesASleepingSelectEveryTime() throws Exception {
    for (int round = 0; round < 5; round++) {
      Background<Integer> select = Background.blockedIn(selector::select);
      send(pair.far(), "x");
      assertThat(select.result()).isOne();
      assertThat(receive(pair.near(), 1)).isEqualTo("x");
      selector.selectedKeys().clear();
    }
  }

  @Test
  void wakeupAheadOfSelectIsRememberedOnce() throws Exception {
    assertThat(selector.wakeup()).isSameAs(selector);
    assertThat(selector.select()).isZero();
    assertQuiet(selector);
  }

  @Test
  void selectNowUsesUpAWakeup() throws Exception {
    selector.wakeup();
    assertThat(selector.selectNow()).isZero();
    assertQuiet(selector);
  }

  @Test
  void aSelectThatFindsKeysAlsoUsesUpAWakeup() throws Exception {
    key.interestOps(OP_WRITE);
    selector.wakeup();
    assertThat(selector.select()).isOne();
    key.interestOps(OP_READ);
    assertQuiet(selector);
  }

  @Test
  void tenThousandWakeupsDoNotBlockAndCountAsOne() throws Exception {
    for (int i = 0; i < 10_000; i++) {
      selector.wakeup();
    }
    assertThat(selector.select()).isZero();
    assertQuiet(selector);
  }

  @Test
  void noWakeupIsLostInARaceWithSelect() throws Exception {
    int rounds = Effort.times(500, 20_000);
    Semaphore returned = new Semaphore(0);
    Background<Void> selecting =
        Background.run(
            () -> {
              for (int i = 0; i < rounds; i++) {
                selector.select();
                returned.release();
              }
            });
    for (int i = 0; i < rounds; i++) {
      selector.wakeup();
      assertThat(returned.tryAcquire(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    }
    selecting.result();
  }

  @Test
  void wakeupOnAClosedSelectorIsHarmless() throws Exception {
    selector.close();
    assertThat(selector.wakeup().isOpen()).isFalse();
  }

  @Test
  void interruptEndsASelectAndLeavesTheFlagSet() throws Exception {
    Background<String> select =
        Background.blockedIn(() -> selector.select() + " " + Thread.interrupted());
    select.thread().interrupt();
    assertThat(select.result()).isEqualTo("0 true");
    assertThat(selector.isOpen()).isTrue();
    assertThat(pair.near().isOpen()).isTrue();
  }

  @Test
  void anInterruptedThreadDoesNotSleepInSelect() throws Exception {
    Thread.currentThread().interrupt();
    int selected = selector.select();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(selected).isZero();
    assertThat(selector.isOpen()).isTrue();
  }

  @Test
  void closeLetsABlockedSelectReturnNormally() throws Exception {
    Background<Integer> select = Background.blockedIn(selector::select);
    selector.close();
    assertThat(select.result()).isZero();
  }

  @Test
  void aClosedSelectorRefusesEverythingAndFreesItsChannels() throws Exception {
    selector.close();

    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            selector::keys,
            selector::selectedKeys,
            selector::select,
            selector::selectNow,
            () -> pair.near().register(selector, OP_READ))) {
      assertThatThrownBy(call).isInstanceOf(ClosedSelectorException.class);
    }
    assertThat(key.isValid()).isFalse();
    assertThat(pair.near().isRegistered()).isFalse();
    pair.near().configureBlocking(true);
    proven(pair);
  }

  @Test
  void aNegativeTimeoutIsRefused() {
    assertThatThrownBy(() -> selector.select(-1)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> selector.select(ready -> {}, -1))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void theLongestTimeoutStillWaits() throws Exception {
    Background<Integer> select = Background.blockedIn(() -> selector.select(Long.MAX_VALUE));
    send(pair.far(), "x");
    assertThat(select.result()).isOne();
  }

  @Test
  void selectingInsideAnActionIsRefused() throws Exception {
    key.interestOps(OP_WRITE);
    List<Throwable> thrown = new ArrayList<>();
    selector.select(ready -> thrown.add(catchThrowable(selector::selectNow)));
    assertThat(thrown).singleElement().isInstanceOf(IllegalStateException.class);
  }

  @Test
  void closingInsideAnActionSurfaces() {
    key.interestOps(OP_WRITE);
    assertThatThrownBy(
            () ->
                selector.select(
                    ready -> assertThatCode(selector::close).doesNotThrowAnyException()))
        .isInstanceOf(ClosedSelectorException.class);
  }

  @Test
  void anActionsExceptionReachesTheCallerAndLosesNoReadiness() throws Exception {
    send(pair.far(), "x");
    RuntimeException failure = new RuntimeException("from the action");
    Consumer<SelectionKey> action =
        ready -> {
          throw failure;
        };
    assertThatThrownBy(() -> selector.select(action)).isSameAs(failure);
    assertThat(selector.selectNow()).isOne();
  }

  @Test
  void registerRacingWithCloseThrowsOrGivesAKeyThatEndsUpInvalid() throws Exception {
    for (int round = 0; round < Effort.times(100, 2_000); round++) {
      Selector closing = Selector.open();
      CyclicBarrier start = new CyclicBarrier(2);
      Background<Boolean> stillValid =
          Background.call(
              () -> {
                start.await();
                try {
                  SelectionKey raced = pair.near().register(closing, OP_READ);
                  start.await();
                  return raced.isValid();
                } catch (ClosedSelectorException | CancelledKeyException e) {
                  start.await();
                  return false;
                }
              });
      start.await();
      closing.close();
      start.await();
      assertThat(stillValid.result()).isFalse();
    }
  }

  private static Background<Void> enter(Object monitor) {
    return Background.run(
        () -> {
          synchronized (monitor) {
            assertThat(Thread.holdsLock(monitor)).isTrue();
          }
        });
  }
}
