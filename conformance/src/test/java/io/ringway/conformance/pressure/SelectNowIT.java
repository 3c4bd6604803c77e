package io.ringway.conformance.pressure;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.RingPair;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SelectNowIT {
  private static final int TRIES = 200;

  /** With a low limit, most of the child's selectors get no eventfd. */
  @ParameterizedTest
  @ValueSource(ints = {256, 4096})
  void selectNowReportsWhatIsAlreadyWritten(int descriptorLimit) throws Exception {
    Jvm jvm = Jvm.on(Jdk.first()).ringway().set("upgrade", "eager");
    try (Child child =
        jvm.prefix(List.of("prlimit", "--nofile=" + descriptorLimit)).start(Selecting.class)) {
      assertThat(child.finish())
          .containsExactly(
              "fresh missed 0", "moved missed 0", "shared missed 0", "by ring " + 3 * TRIES);
    }
  }

  public static final class Selecting {
    public static void main(String[] arguments) throws Exception {
      RingPair pair = RingPair.open();
      SocketChannel reader = pair.near();
      ProcessStats stats = ProcessStats.own();
      long before = stats.rowOf(reader).get(Counter.RX_ACCELERATED_BYTES);
      reader.configureBlocking(false);
      int missed = 0;
      for (int i = 0; i < TRIES; i++) {
        try (Selector fresh = Selector.open()) {
          reader.register(fresh, SelectionKey.OP_READ);
          missed += misses(pair, List.of(fresh));
        }
      }
      System.out.println("fresh missed " + missed);

      List<Selector> selectors = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        selectors.add(Selector.open());
      }
      missed = 0;
      for (int i = 0; i < TRIES; i++) {
        Selector next = selectors.get(i % selectors.size());
        SelectionKey key = reader.register(next, SelectionKey.OP_READ);
        missed += misses(pair, List.of(next));
        next.select(1); // Leaves this selector's arm behind.
        key.cancel();
        next.selectNow();
      }
      System.out.println("moved missed " + missed);

      List<Selector> sharing = List.of(selectors.get(0), selectors.get(19));
      for (Selector selector : sharing) {
        reader.register(selector, SelectionKey.OP_READ);
      }
      missed = 0;
      for (int i = 0; i < TRIES; i++) {
        missed += misses(pair, sharing);
      }
      System.out.println("shared missed " + missed);
      System.out.println(
          "by ring " + (stats.rowOf(reader).get(Counter.RX_ACCELERATED_BYTES) - before));
    }

    /** Lets each selector arm the channel, and then passes one byte. */
    private static int misses(RingPair pair, List<Selector> selectors) throws IOException {
      for (Selector selector : selectors) {
        selector.select(1);
      }
      pair.far().write(ByteBuffer.allocate(1));
      int missed = 0;
      for (Selector selector : selectors) {
        missed += 1 - selector.selectNow(key -> {});
      }
      pair.near().read(ByteBuffer.allocate(1));
      return missed;
    }
  }
}
