package io.ringway.conformance.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Iterator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationIT {
  @ParameterizedTest
  @ValueSource(strings = {"striding", "regular"})
  void steadyReadWriteAndSelectAllocateNothing(String rq) throws Exception {
    for (Jdk jdk : Jdk.all()) {
      // With escape analysis off, the result does not depend on what the compiler has reached.
      Jvm jvm = Jvm.on(jdk).ringway().set("rq", rq).option("-XX:-DoEscapeAnalysis");
      try (Child child = jvm.start(Steady.class)) {
        assertThat(child.nextLine()).as("bytes allocated on %s", jdk).isEqualTo("0");
      }
    }
  }

  /** Prints the least that a batch of exchanges allocated: linking and compiling allocate once. */
  public static final class Steady {
    private final ByteBuffer direct = ByteBuffer.allocateDirect(64);
    private final ByteBuffer heap = ByteBuffer.allocate(64);
    private final ByteBuffer[] both = {direct, heap};
    private final Selector selector = Selector.open();
    private final SocketChannel blocking;
    private final SocketChannel selected;

    private Steady(ServerSocketChannel listener) throws IOException {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      blocking = SocketChannel.open(listener.getLocalAddress());
      selected = listener.accept();
      selected.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    public static void main(String[] args) throws Exception {
      Steady steady = new Steady(ServerSocketChannel.open());
      ProcessStats stats = ProcessStats.own();
      Await.until("both directions are on rings", () -> steady.isOnRings(stats));
      steady.abandonAnIterator();
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long least = Long.MAX_VALUE;
      for (int batch = 0; batch < 10; batch++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 10_000; i++) {
          steady.exchange();
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      System.out.println(least);
    }

    private boolean isOnRings(ProcessStats stats) throws Exception {
      exchange();
      return stats.rowOf(blocking).get(Counter.RX_ACCELERATED_BYTES) > 0
          && stats.rowOf(selected).get(Counter.RX_ACCELERATED_BYTES) > 0;
    }

    /** As a loop does that ends in an exception. It must not cost the later ones anything. */
    private void abandonAnIterator() throws IOException {
      blocking.write(direct.clear());
      selector.select();
      assertThat(selector.selectedKeys().iterator().hasNext()).isTrue();
      selector.selectedKeys().clear();
      selected.read(heap.clear());
    }

    private void exchange() throws IOException {
      blocking.write(direct.clear());
      selector.select();
      for (Iterator<SelectionKey> keys = selector.selectedKeys().iterator(); keys.hasNext(); ) {
        keys.next();
        keys.remove();
      }
      selector.select(key -> {});
      selected.read(heap.clear());
      selected.read(heap.clear());
      direct.clear();
      selected.write(both);
      direct.clear();
      heap.clear();
      blocking.read(both);
    }
  }
}
