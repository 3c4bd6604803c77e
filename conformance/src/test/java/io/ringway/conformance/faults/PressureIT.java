package io.ringway.conformance.faults;

import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.RingPair;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Readers that stall, while the writer's buffers are small or its memory is spent. */
class PressureIT {
  /** Room for two grown lanes, and for no backlog. */
  private static final String TIGHT_LIMIT = "600k";

  private static final int KERNEL_TAKES = 2 << 20;

  @Test
  void aWriterWithNoMemoryGoesToTheKernelAndComesBack() throws Exception {
    try (Actor reader = new Actor();
        Actor writer = new Actor(Actor.eager().set("memory.limit", TIGHT_LIMIT))) {
      Wire wire = Wire.onRings("tight", reader, writer);
      Wire.onRings("other", reader, writer);
      for (int piece : new int[] {32, 64 << 10, 1000}) {
        long unread = writer.number("fill", "tight", piece) - reader.number("received", "tight");
        assertThat(unread).isGreaterThan(KERNEL_TAKES);
        reader.must("read", "tight", unread);
        long onRings = reader.row(wire.clientPort()).get(Counter.RX_ACCELERATED_BYTES);
        wire.talkUntil(
            "it is back on rings",
            () -> reader.row(wire.clientPort()).get(Counter.RX_ACCELERATED_BYTES) > onRings);
      }
      assertThat(writer.stats().read().total(Counter.RING_KERNEL_RETURNS)).isEqualTo(3);
      writer.child.finish();
      assertThat(writer.child.standardError())
          .contains("Buffer exhaustion", "went back to the kernel: 3");
    }
  }

  @Tag("slow")
  @Test
  void aConnectionOpenedWhileMemoryIsShortReachesRingsOnceItIsNot() throws Exception {
    try (Actor reader = new Actor();
        Actor writer = new Actor(Actor.eager().set("memory.limit", "400k"))) {
      Wire hoarder = Wire.onRings("hoarder", reader, writer);
      writer.must("write", "hoarder", 100_000);
      Wire late = Wire.open("late", reader, writer);
      late.talkUntil(
          "it is refused",
          () -> writer.row(late.clientPort()).reason().equals(Reason.MEMORY_LIMIT.key()));

      hoarder.close();

      late.awaitRings().assertUnharmed();
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"shutdown", "close", "kill"})
  void theEndOfAWriterThatHasLeftFollowsItsLastKernelByte(String end) throws Exception {
    try (Actor reader = new Actor();
        Actor writer = new Actor(Actor.eager().set("memory.limit", TIGHT_LIMIT))) {
      Wire.onRings("tight", reader, writer);
      long sent = writer.number("fill", "tight", 64 << 10);
      assertThat(writer.stats().read().total(Counter.RING_KERNEL_RETURNS)).isOne();
      if (end.equals("kill")) {
        writer.child.kill();
      } else {
        writer.ask(end, "tight");
      }
      assertThat(reader.ask("select", "tight")).isEqualTo(Puppet.END);
      assertThat(reader.number("received", "tight")).isEqualTo(sent);
    }
  }

  @Tag("slow")
  @Test
  void aPeerThatDiesWithKernelBytesUnreadResets() throws Exception {
    try (Actor victim = new Actor();
        Actor writer = new Actor(Actor.eager().set("memory.limit", TIGHT_LIMIT))) {
      Wire.onRings("tight", victim, writer);
      writer.must("write", "tight", 1_200_000);
      victim.must("read", "tight", 800_000);
      assertThat(writer.stats().read().total(Counter.RING_KERNEL_RETURNS)).isOne();
      victim.child.kill();
      assertThat(writer.ask("read", "tight", Actor.FOREVER)).isEqualTo(Actor.RESET);
    }
  }

  @Tag("slow")
  @Test
  void aPeerThatHasLeftAndDiesWithItsRingUnreadResets() throws Exception {
    try (Actor reader = new Actor();
        Actor victim = new Actor(Actor.eager().set("memory.limit", TIGHT_LIMIT))) {
      Wire.onRings("tight", reader, victim);
      long before = reader.number("received", "tight");
      victim.must("write", "tight", 1_200_000);
      reader.must("write", "tight", 10);
      victim.child.kill();
      assertThat(reader.ask("read", "tight", Actor.FOREVER)).isEqualTo(Actor.RESET);
      assertThat(reader.number("received", "tight")).isEqualTo(before + 1_200_000);
    }
  }

  @Tag("slow")
  @Test
  void aResetThatEndsABlockedKernelWriteIsNotTakenForACleanEnd() throws Exception {
    try (Child child =
        Jvm.on(Jdk.first()).ringway().set("memory.limit", TIGHT_LIMIT).start(CutShort.class)) {
      assertThat(child.finish()).containsExactly("2 returns", Actor.RESET);
    }
  }

  /** Both ends go back to the kernel, and one closes with bytes both unread and unsent. */
  static final class CutShort {
    private CutShort() {}

    public static void main(String[] arguments) throws Exception {
      try (RingPair pair = RingPair.open()) {
        pair.far().write(ByteBuffer.allocate(1_200_000));
        Background<Integer> write =
            Background.blockedIn(() -> pair.near().write(ByteBuffer.allocate(32 << 20)));
        System.out.println(
            ProcessStats.own().read().total(Counter.RING_KERNEL_RETURNS) + " returns");
        pair.far().close();
        assertThat(write.result()).isLessThan(32 << 20);
        pair.near().socket().getInputStream().readAllBytes();
        System.out.println("a clean end");
      } catch (SocketException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Tag("slow")
  @Test
  void closedConnectionsCountAgainstTheLimitUntilTheyAreRead() throws Exception {
    try (Actor reader = new Actor();
        Actor writer = new Actor()) {
      Wire.onRings("closed", reader, writer);
      long sent = writer.number("fill", "closed", 64 << 10);
      writer.must("close", "closed");
      Await.until("the socket has gone", () -> writer.stats().connections().isEmpty());
      assertThat(writer.stats().read().total(Counter.POOL_IN_USE)).isGreaterThan(KERNEL_TAKES);

      assertThat(reader.ask("read", "closed", Actor.FOREVER)).isEqualTo(Puppet.END);
      assertThat(reader.number("received", "closed")).isEqualTo(sent);
      // Either process may have chosen the slot, and pays for its page until both have closed.
      Await.until(
          "all but the page is given back",
          () -> writer.poolInUse() + reader.poolInUse() == Arenas.PAGE_BYTES);
      assertThat(reader.footprint().sharedResidentBytes()).isLessThan(1 << 20);
      reader.must("close", "closed");
      Await.until("the page is given back", () -> writer.poolInUse() + reader.poolInUse() == 0);
    }
  }

  /** With 8 KiB at each end Linux takes about 29 KiB. */
  @Test
  void smallSocketBuffersBoundAWriter() throws Exception {
    try (Child child = Jvm.on(Jdk.first()).ringway().start(Publisher.class)) {
      assertThat(child.finish()).containsExactly("32768", "32768");
    }
  }

  /** Prints what a stalled subscriber holds, with the options set in each of the two ways. */
  static final class Publisher {
    private Publisher() {}

    public static void main(String[] arguments) throws Exception {
      try (RingPair byOption = RingPair.open();
          RingPair byAdaptor = RingPair.open()) {
        byOption.near().setOption(SO_SNDBUF, 8192);
        byOption.far().setOption(SO_RCVBUF, 8192);
        byAdaptor.near().socket().setSendBufferSize(8192);
        byAdaptor.far().socket().setReceiveBufferSize(8192);
        System.out.println(fillOnRings(byOption.near()));
        System.out.println(fillOnRings(byAdaptor.near()));
      }
    }

    private static long fillOnRings(SocketChannel channel) throws Exception {
      ProcessStats stats = ProcessStats.own();
      long before = stats.rowOf(channel).get(Counter.TX_ACCELERATED_BYTES);
      channel.configureBlocking(false);
      long taken = 0;
      for (int count = 1; count > 0; taken += count) {
        count = channel.write(ByteBuffer.allocate(200));
      }
      assertThat(stats.rowOf(channel).get(Counter.TX_ACCELERATED_BYTES)).isEqualTo(before + taken);
      return taken;
    }
  }
}
