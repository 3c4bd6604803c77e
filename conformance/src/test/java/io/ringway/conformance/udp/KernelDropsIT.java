package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.udp.Overflowing.Fate;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.internal.stats.runlog.RunLogFile;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sent = received + dropped, also where the kernel does the dropping. */
@Tag("slow")
class KernelDropsIT {
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DRAINED_WITH_A_BROKEN_STDERR")
  void theReportGivesTheWholeLossWhateverBecomesOfTheSocket(Fate fate) throws Exception {
    assertReportsItsLoss(ringway(), fate);
  }

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  @Tag("smoke")
  void anInterruptLosesNoCountOnAnyJdk(Jdk jdk) throws Exception {
    assertReportsItsLoss(Jvm.on(jdk).ringway(), Fate.INTERRUPTED_BEFORE_RECEIVE);
  }

  @Test
  @Tag("smoke")
  void socketsCountWithUpgradesOffAndOnIpv4Alone() throws Exception {
    Jvm jvm = ringway().set("upgrade", "off").option("-Djava.net.preferIPv4Stack=true");
    assertReportsItsLoss(jvm, Fate.CLOSED_UNREAD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LEFT_UNREAD", "DRAINED"})
  void theSegmentOfALiveProcessShowsTheDrops(Fate fate) throws Exception {
    try (Child child = ringway().start(Overflowing.class, fate)) {
      long missing = Long.parseLong(child.nextLine());
      ProcessStats stats = ProcessStats.of(child);
      Await.until("the drops show", () -> stats.read().total(Counter.RING_KERNEL_DROPS) > 0);
      long drops = stats.read().total("rx_drops");
      child.finish();

      assertThat(stats.read().total(Counter.RING_KERNEL_DROPS)).isEqualTo(drops);
      assertThat(stats.read().total(Counter.RING_KERNEL_DISCARDS)).isEqualTo(missing - drops);
      assertThat(drops == missing).isEqualTo(fate == Fate.DRAINED);
    }
  }

  @Test
  void aBrokenStandardErrorCostsNeitherTheRunLogNorTheCleanUp(@TempDir Path logs) throws Exception {
    Jvm jvm = ringway().set("runlog.dir", logs);
    try (Child child = jvm.start(Overflowing.class, Fate.DRAINED_WITH_A_BROKEN_STDERR)) {
      long missing = Long.parseLong(child.nextLine());
      child.finish();

      assertThat(child.statsFolder()).isEmptyDirectory();
      try (Stream<Path> files = Files.list(logs);
          InputStream in = Files.newInputStream(files.findFirst().orElseThrow())) {
        RunLog log = RunLogFile.read(in, Assertions::fail);
        assertThat(log.total("rx_drops")).isEqualTo(missing);
        assertThat(log.total("ring_kernel_drops")).isEqualTo(missing);
      }
    }
  }

  private static void assertReportsItsLoss(Jvm jvm, Fate fate) throws Exception {
    try (Child child = jvm.start(Overflowing.class, fate)) {
      String missing = child.nextLine();
      child.finish();
      assertThat(child.standardError())
          .contains("Dropped datagrams: " + missing + " in total", "Kernel drops: ")
          .contains(" in the kernel's queue of udp 127.0.0.1:");
    }
  }

  private static Jvm ringway() {
    return Jvm.on(Jdk.first()).ringway();
  }
}
