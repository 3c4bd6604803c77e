package io.ringway.conformance.runlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.internal.stats.runlog.RunLog.Sizes;
import io.ringway.internal.stats.runlog.RunLogFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class RunLogIT {
  private static final String SECRET = "hunter2";

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  @Tag("smoke")
  void processLeavesOneSmallLogOfItsTrafficAndNoSecret(Jdk jdk) throws Exception {
    Jvm jvm =
        logging(jdk)
            .option("-Ddb.password=" + SECRET, "-Dringway.password=" + SECRET)
            .environment("TOKEN", SECRET);
    String port;
    try (Child child = jvm.start(Talker.class, "--password", SECRET)) {
      port = child.nextLine();
      child.finish();
    }
    RunLog log = readLog();
    assertThat(Files.size(onlyLog())).isLessThan(4096);
    assertThat(log.total("rx_accelerated_bytes")).isPositive();
    assertThat(log.total("rx_bytes")).isEqualTo(Talker.BYTES);
    assertThat(log.timeline().stream().mapToLong(each -> each.changes().get("tx_bytes")).sum())
        .isEqualTo(Talker.BYTES);
    assertThat(log.messageSizes()).hasSize(2);
    for (Sizes sizes : log.messageSizes()) {
      assertThat(sizes.histogram().getCountAtValue(Talker.MESSAGE_BYTES))
          .isEqualTo(Talker.MESSAGES);
      assertThat(sizes.histogram().getCountAtValue(Talker.DATAGRAM_BYTES))
          .isEqualTo(Talker.DATAGRAMS);
      assertThat(sizes.histogram().getTotalCount())
          .isEqualTo(log.total(sizes.direction() + "_packets"));
    }
    assertThat(reader("report", onlyLog(), "--format", "json"))
        .contains(
            "\"name\":\"" + Talker.class.getName() + "\"",
            "\"ringway.upgrade\":\"eager\"",
            "{\"peer\":\"127.0.0.1:" + port + "\",\"protocol\":\"tcp\",\"sockets\":1,",
            "{\"port\":\"" + port + "\",\"protocol\":\"tcp\",\"sockets\":1,\"rx_bytes\":19200,")
        .doesNotContain(SECRET, "password");
  }

  @Test
  void everyDatagramHasItsSizeOnTheKernelAndInARing() throws Exception {
    try (Child child = logging(Jdk.last()).start(DatagramTalker.class)) {
      ProcessStats stats = ProcessStats.of(child);
      Await.until("a ring is in use", () -> stats.read().total("rx_accelerated_packets") > 0);
      child.send("stop");
      child.finish();
    }
    RunLog log = readLog();
    assertThat(log.messageSizes()).hasSize(2);
    for (Sizes sizes : log.messageSizes()) {
      assertThat(sizes.histogram().getCountAtValue(Talker.DATAGRAM_BYTES))
          .isEqualTo(log.total(sizes.direction() + "_packets"));
    }
  }

  @Test
  void sigtermLeavesALogOfTheExhaustionEvenWithoutASegment() throws Exception {
    Jvm starved = logging(Jdk.last()).set("memory.limit", "64k").set("stats", false);
    try (Child child = starved.start(Talker.class)) {
      child.nextLine();
      child.signal("TERM");
      child.awaitExit();
    }
    assertThat(reader("report", onlyLog()))
        .containsSubsequence("Buffer exhaustion", "raise ringway.memory.limit", "memory_limit: ");
  }

  @Test
  void killedProcessIsReportedFromItsSegment() throws Exception {
    try (Child child = logging(Jdk.first()).start(Talker.class)) {
      String port = child.nextLine();
      child.kill();
      Path segment = new StatsFolder(child.statsFolder()).files().get(0);
      String shown = reader("show", "--file", segment, "--format", "json");
      assertThat(reader("report", segment, "--format", "json"))
          .contains(shown.substring(shown.indexOf("\"totals\""), shown.indexOf('}') + 1))
          .contains("\"rx_bytes\":" + Talker.BYTES, "\"port\":\"" + port + "\"");
      assertThat(folder.resolve("logs")).isEmptyDirectory();
    }
  }

  @Test
  void uselessFolderIsNamedAtTheStartAndStopsNothing() throws Exception {
    Files.createFile(folder.resolve("logs"));
    try (Child child = logging(Jdk.first()).start(Talker.class)) {
      child.nextLine();
      assertThat(child.standardError()).contains("ringway.runlog.dir", "a file is in the way");
      child.finish();
    }
  }

  @Test
  void nothingOfTheRunLogLoadsWhileItIsOff() throws Exception {
    assertThat(classesLoadedBy(Jvm.on(Jdk.first()).ringway()))
        .contains("internal.stats.writer.SocketSlot")
        .doesNotContain("stats.runlog", "RunLogHook", "SocketCensus", "SizeCounts", "Histogram");
  }

  @Test
  void applicationsHdrHistogramIsLeftAlone() throws Exception {
    assertThat(classesLoadedBy(logging(Jdk.first())))
        .contains("io.ringway.internal.hdrhistogram.Histogram")
        .doesNotContain("org.HdrHistogram");
  }

  private String classesLoadedBy(Jvm jvm) throws Exception {
    Path classes = folder.resolve("classes");
    try (Child child = jvm.option("-Xlog:class+load:file=" + classes).start(Talker.class)) {
      child.finish();
    }
    return Files.readString(classes);
  }

  private Jvm logging(Jdk jdk) {
    return Jvm.on(jdk).ringway().set("upgrade", "eager").set("runlog.dir", folder.resolve("logs"));
  }

  private Path onlyLog() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("logs"))) {
      List<Path> logs = files.toList();
      assertThat(logs).hasSize(1);
      return logs.get(0);
    }
  }

  private RunLog readLog() throws IOException {
    try (InputStream in = Files.newInputStream(onlyLog())) {
      return RunLogFile.read(in, Assertions::fail);
    }
  }

  private static String reader(Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Jdk.first().java().toString(), "-jar"));
    command.add(Jars.statsReader().toString());
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return Command.run(command);
  }
}
