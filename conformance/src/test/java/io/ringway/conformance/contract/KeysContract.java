package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertQuiet;
import static io.ringway.conformance.contract.Io.awaitReady;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Effort;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Keys, and the sets that a selector keeps them in. */
class KeysContract extends Contract {
  private Selector selector;
  private Pair pair;
  private SelectionKey key;

  @BeforeEach
  void registerAWritableConnection() throws Exception {
    selector = selector();
    pair = pair();
    key = nonBlocking(pair.near()).register(selector, OP_WRITE, "attachment");
  }

  @Test
  void aKeyKnowsItsChannelSelectorAndAttachment() throws Exception {
    assertThat(key.channel()).isSameAs(pair.near());
    assertThat(key.selector()).isSameAs(selector);
    assertThat(key.attachment()).isEqualTo("attachment");
    assertThat(key.readyOps()).isZero();
    assertThat(pair.near().keyFor(selector)).isSameAs(key);
    assertThat(pair.near().register(selector, OP_READ)).isSameAs(key);
    assertThat(key.interestOps()).isEqualTo(OP_READ);
  }

  @Test
  void aKeyLeftInTheSelectedSetWithNothingNewCountsZero() throws Exception {
    assertThat(selector.select()).isOne();
    assertThat(selector.selectNow()).isZero();
    assertThat(selector.select()).isZero();
    assertThat(selector.selectedKeys()).containsExactly(key);
    selector.selectedKeys().clear();
    assertThat(selector.selectNow()).isOne();
  }

  @Test
  void newReadinessIsAddedToASelectedKeyAndOldBitsStay() throws Exception {
    assertThat(selector.select()).isOne();
    key.interestOps(OP_READ);
    send(pair.far(), "x");

    assertThat(selector.select()).isOne();
    assertThat(key.readyOps()).isEqualTo(OP_READ | OP_WRITE);

    selector.selectedKeys().remove(key);
    assertThat(selector.select()).isOne();
    assertThat(key.readyOps()).isEqualTo(OP_READ);
  }

  @Test
  void anActionSeesEachKeyOnceWithFreshBitsAndLeavesTheSelectedSetAlone() throws Exception {
    send(pair.far(), "x");
    awaitReady(pair.near(), OP_READ);
    List<Integer> seen = new ArrayList<>();

    key.interestOps(OP_READ | OP_WRITE);
    assertThat(selector.select(ready -> seen.add(ready.readyOps()))).isOne();
    key.interestOps(OP_READ);
    assertThat(selector.selectNow(ready -> seen.add(ready.readyOps()))).isOne();

    assertThat(seen).containsExactly(OP_READ | OP_WRITE, OP_READ);
    assertThat(selector.selectedKeys()).isEmpty();
  }

  @Test
  void theKeySetRefusesEveryMutation() {
    Set<SelectionKey> keys = selector.keys();
    Iterator<SelectionKey> iterator = keys.iterator();
    assertThat(iterator.next()).isSameAs(key);
    for (ThrowingCallable mutation :
        List.<ThrowingCallable>of(
            () -> keys.add(key),
            () -> keys.addAll(List.of(key)),
            () -> keys.remove(key),
            () -> keys.removeAll(List.of(key)),
            () -> keys.retainAll(List.of()),
            () -> keys.removeIf(any -> true),
            keys::clear,
            iterator::remove)) {
      assertThatThrownBy(mutation).isInstanceOf(UnsupportedOperationException.class);
    }
  }

  @Test
  void theSelectedSetAllowsRemovalButNotAddition() throws Exception {
    Set<SelectionKey> selected = selector.selectedKeys();
    assertThatThrownBy(() -> selected.add(key)).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> selected.addAll(List.of(key)))
        .isInstanceOf(UnsupportedOperationException.class);
    for (Runnable removal :
        List.<Runnable>of(
            () -> selected.remove(key),
            () -> selected.removeAll(List.of(key)),
            () -> selected.retainAll(List.of()),
            () -> selected.removeIf(any -> true),
            selected::clear)) {
      assertThat(selector.select()).isOne();
      removal.run();
      assertThat(selected).isEmpty();
    }
  }

  @Test
  void nestedIteratorsOverTheSelectedSetAreIndependent() throws Exception {
    SelectionKey other = nonBlocking(pair.far()).register(selector, OP_WRITE);
    for (int round = 0; round < 3; round++) {
      assertThat(selector.select()).isEqualTo(2);
      List<SelectionKey> outer = new ArrayList<>();
      for (SelectionKey each : selector.selectedKeys()) {
        outer.add(each);
        List<SelectionKey> inner = new ArrayList<>();
        selector.selectedKeys().iterator().forEachRemaining(inner::add);
        assertThat(inner).containsExactlyInAnyOrder(key, other);
      }
      assertThat(outer).containsExactlyInAnyOrder(key, other);
      selector.selectedKeys().clear();
    }
  }

  @Test
  void anUnfinishedIteratorOutlivesASelectThatAddsNothing() throws Exception {
    SelectionKey other = nonBlocking(pair.far()).register(selector, OP_WRITE);
    assertThat(selector.select()).isEqualTo(2);
    Iterator<SelectionKey> kept = selector.selectedKeys().iterator();
    SelectionKey first = kept.next();

    assertThat(selector.selectNow()).isZero();
    assertThat(selector.selectedKeys().iterator()).toIterable().hasSize(2);

    assertThat(List.of(first, kept.next())).containsExactlyInAnyOrder(key, other);
    assertThat(kept.hasNext()).isFalse();
  }

  @Test
  void anUnfinishedIteratorFailsAfterASelectThatAddsAKey() throws Exception {
    nonBlocking(pair.far()).register(selector, OP_WRITE);
    assertThat(selector.select()).isEqualTo(2);
    Iterator<SelectionKey> kept = selector.selectedKeys().iterator();
    kept.next();
    kept.remove();

    assertThat(selector.select()).isOne();
    assertThat(selector.selectedKeys().iterator()).toIterable().hasSize(2);

    assertThat(kept.hasNext()).isTrue();
    assertThatThrownBy(kept::next).isInstanceOf(ConcurrentModificationException.class);
  }

  @Test
  void aSpentIteratorStaysSpentWhenAnotherThreadTakesOverTheSelector() throws Exception {
    assertThat(selector.select()).isOne();
    Iterator<SelectionKey> spent = selector.selectedKeys().iterator();
    spent.next();
    spent.remove();

    Background<Boolean> successor =
        Background.call(
            () -> selector.select() == 1 && selector.selectedKeys().iterator().hasNext());

    assertThat(successor.result()).isTrue();
    assertThat(spent.hasNext()).isFalse();
  }

  @Test
  void aCancelledKeyLeavesBothSetsAtTheNextSelection() throws Exception {
    selector.select();
    key.cancel();

    assertThat(selector.keys()).containsExactly(key);
    assertThatThrownBy(key::readyOps).isInstanceOf(CancelledKeyException.class);
    assertThatThrownBy(() -> key.interestOps(0)).isInstanceOf(CancelledKeyException.class);
    assertThatThrownBy(() -> pair.near().register(selector, OP_READ))
        .isInstanceOf(CancelledKeyException.class);

    assertThat(selector.selectNow()).isZero();
    assertThat(selector.keys()).isEmpty();
    assertThat(selector.selectedKeys()).isEmpty();
    assertThat(pair.near().register(selector, OP_WRITE)).isNotSameAs(key);
    assertThat(selector.select()).isOne();
  }

  @Test
  void closingAChannelRemovesItsKeyFromEverySelector() throws Exception {
    Selector second = selector();
    pair.near().register(second, OP_WRITE);
    selector.select();
    second.select();

    pair.near().close();

    for (Selector each : List.of(selector, second)) {
      assertThat(each.selectNow()).isZero();
      assertThat(each.keys()).isEmpty();
      assertThat(each.selectedKeys()).isEmpty();
    }
    assertThat(pair.near().isRegistered()).isFalse();
  }

  @Test
  void selectNeverLeaksAKeyBeingCancelledByAnotherThread() throws Exception {
    Background<Void> cancelling =
        Background.run(
            () -> {
              for (int round = 0; round < Effort.times(300, 5_000); round++) {
                SelectionKey raced = nonBlocking(pair.far()).register(selector, OP_WRITE);
                LockSupport.parkNanos(1);
                raced.cancel();
                while (pair.far().isRegistered()) {
                  LockSupport.parkNanos(1);
                }
              }
            });
    while (!cancelling.isDone()) {
      selector.selectNow();
      selector.selectedKeys().clear();
    }
    cancelling.result();
    selector.selectNow();
    assertThat(selector.keys()).containsExactly(key);
  }

  @Test
  void interestOrAndInterestAndReturnTheOldSet() throws Exception {
    assertThat(key.interestOpsOr(OP_READ)).isEqualTo(OP_WRITE);
    assertThatThrownBy(() -> key.interestOpsOr(OP_ACCEPT))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> key.interestOps(OP_ACCEPT))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(key.interestOpsAnd(~OP_WRITE)).isEqualTo(OP_READ | OP_WRITE);
    assertThat(key.interestOps()).isEqualTo(OP_READ);
    assertQuiet(selector);
    assertThat(key.interestOpsOr(OP_WRITE)).isEqualTo(OP_READ);
    assertThat(selector.select()).isOne();
  }

  @Test
  void oneSelectReportsAHundredKeys() throws Exception {
    key.cancel();
    for (int i = 0; i < 100; i++) {
      Pair more = pair();
      send(more.far(), "x");
      awaitReady(more.near(), OP_READ);
      nonBlocking(more.near()).register(selector, OP_READ);
    }
    assertThat(selector.select()).isEqualTo(100);
  }

  @Test
  void fiftyThousandInterestChangesMayPileUp() throws Exception {
    for (int i = 1; i <= 50_000; i++) {
      key.interestOps(i % 2 == 0 ? OP_WRITE : OP_READ);
    }
    assertThat(selector.select()).isOne();
    assertThat(key.readyOps()).isEqualTo(OP_WRITE);
  }

  @Test
  void blockingAndRegistrationExcludeEachOther() {
    assertThatThrownBy(() -> pair.near().configureBlocking(true))
        .isInstanceOf(IllegalBlockingModeException.class);
    assertThatThrownBy(() -> pair.far().register(selector, OP_READ))
        .isInstanceOf(IllegalBlockingModeException.class);
  }

  @Test
  void aChannelCanBlockStraightAfterItsKeyIsCancelled() throws Exception {
    for (int request = 0; request < 3; request++) {
      assertThat(selector.select()).isOne();
      pair.near().keyFor(selector).cancel();
      pair.near().configureBlocking(true);

      Background<String> read = Background.blockedIn(() -> receive(pair.near(), 3));
      send(pair.far(), "GET");
      assertThat(read.result()).isEqualTo("GET");

      selector.selectNow();
      nonBlocking(pair.near()).register(selector, OP_WRITE);
    }
  }
}
