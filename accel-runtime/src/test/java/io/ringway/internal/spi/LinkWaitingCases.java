package io.ringway.internal.spi;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.SelectorDoorbells;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link LinkContract} on hearing that a link has become ready. */
public interface LinkWaitingCases extends LinkCases {
  @Test
  default void anArmedReaderHearsOfDataOnceForEachArming() {
    LinkFlow flow = outward();
    for (int round = 0; round < 3; round++) {
      far().armEvent(OP_READ);
      settle();
      assertThat(fixture().far().takeEvents()).isZero();

      flow.deliver(10);
      assertThat(fixture().far().takeEvents()).isOne();

      assertThat(flow.drain()).isZero();
      flow.deliver(10);
      assertThat(fixture().far().takeEvents()).isZero();
      assertThat(flow.drain()).isZero();
    }
  }

  @Test
  default void anArmedWriterHearsOfRoom() {
    LinkFlow flow = outward();
    flow.fill();
    near().armEvent(OP_WRITE);
    settle();
    assertThat(fixture().near().takeEvents()).isZero();

    assertThat(flow.drain()).isZero();

    assertThat(fixture().near().takeEvents()).isOne();
    assertThat(near().isReady(OP_WRITE)).isTrue();
  }

  @Test
  default void anArmedReaderHearsOfTheEnd() {
    outward();
    far().armEvent(OP_READ);

    near().shutdownOutput();
    settle();

    assertThat(fixture().far().takeEvents()).isPositive();
    assertThat(far().isReady(OP_READ)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  default void anArmedWriterHearsOfAClose(boolean reset) {
    outward().fill();
    near().armEvent(OP_WRITE);

    far().close(reset);
    settle();

    assertThat(fixture().near().takeEvents()).isPositive();
    assertThat(near().isReady(OP_WRITE)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {OP_READ, OP_WRITE})
  default void aSleeperThatIsDoneDoesNotBlock(int op) {
    inward();
    outward().fill();
    AtomicInteger looks = new AtomicInteger();

    near().sleep(op, () -> looks.incrementAndGet() > 0, 0);

    assertThat(looks).hasPositiveValue();
  }

  @Test
  default void aSelectorHearsOfDataUntilItClosesItsArm() throws IOException {
    LinkFlow flow = outward();
    AtomicInteger calls = new AtomicInteger();
    try (Selector kernel = Selector.open()) {
      Doorbells doorbells = new SelectorDoorbells(kernel);
      Arm arm = far().openArm(doorbells, calls::incrementAndGet);
      arm.armFor(OP_READ);
      settle();
      doorbells.poll();
      assertThat(calls).hasValue(0);

      flow.deliver(10);
      doorbells.poll();
      doorbells.poll();
      assertThat(calls).hasValue(1);

      assertThat(flow.drain()).isZero();
      arm.armFor(OP_READ);
      arm.close();
      flow.deliver(10);
      doorbells.poll();
      assertThat(calls).hasValue(1);
      doorbells.close();
    }
  }

  @Test
  default void aSelectorHearsOfRoom() throws IOException {
    LinkFlow flow = outward();
    flow.fill();
    AtomicInteger calls = new AtomicInteger();
    try (Selector kernel = Selector.open()) {
      Doorbells doorbells = new SelectorDoorbells(kernel);
      Arm arm = near().openArm(doorbells, calls::incrementAndGet);
      arm.armFor(OP_WRITE);
      settle();
      doorbells.poll();
      assertThat(calls).hasValue(0);

      assertThat(flow.drain()).isZero();
      doorbells.poll();

      assertThat(calls).hasValue(1);
      arm.close();
      doorbells.close();
    }
  }
}
