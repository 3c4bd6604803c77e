package io.ringway.conformance.operations;

import static io.ringway.conformance.operations.Pair.errorsAtExit;
import static io.ringway.conformance.operations.Pair.ringway;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.internal.stats.parser.StatsFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartUpIT {
  @TempDir Path dir;

  @Test
  void badSettingGivesOneMessageFromTheFirstChannel() throws Exception {
    try (Child child = ringway().environment("RINGWAY_CQ_DEPTH", "500").start(Source.class)) {
      assertThat(child.ask("send 0")).isEqualTo("0");
      child.send("listen");
      assertThat(child.awaitExit()).isOne();
      assertThat(child.standardError())
          .containsOnlyOnce("ringway.cq.depth")
          .contains("\"500\"", "environment variable RINGWAY_CQ_DEPTH", "a power of two")
          .doesNotContain("Caused by");
    }
  }

  @Test
  void unknownKeyWarnsOnceAndSuggestsTheNearest() throws Exception {
    try (Child child = ringway().set("memory.limt", "1g").start(Source.class)) {
      child.ask("churn 2 10");
      assertThat(errorsAtExit(child))
          .hasLineCount(1)
          .contains("ringway.memory.limt", "Did you mean ringway.memory.limit?");
    }
  }

  @Test
  void folderThatCannotBeMadeCostsOneLineAndNothingElse() throws Exception {
    Path folder = Files.createFile(dir.resolve("file")).resolve("stats");
    Jvm jvm = ringway().set("stats.dir", folder).set("report", "on").set("log.file", "log");
    try (Child child = jvm.start(Source.class)) {
      child.ask("churn 2 10");
      Path log = child.folder().resolve("log");
      assertThat(log).content().hasLineCount(1).contains(folder.toString(), "ringway.stats.dir");
      assertThat(errorsAtExit(child)).isEmpty();
      assertThat(log).content().contains("tx_bytes: 20");
    }
  }

  @Test
  @Tag("slow")
  void fileSystemThatFillsUpCostsSocketsOnlyTheirRows() throws Exception {
    Jvm source = withTmpfsOn(dir, "size=96k,mode=700").set("stats.dir", dir).set("report", "on");
    try (Pair pair = new Pair(source, ringway(), 500)) {
      pair.source.ask("send 100");
      pair.awaitDelivery();
      Path seenByChild = Path.of("/proc/" + pair.source.pid() + "/root" + dir);
      assertThat(new StatsFolder(seenByChild).files()).hasSize(1);
      assertThat(errorsAtExit(pair.source))
          .startsWith("Ringway exit report")
          .contains("tx_bytes: 50000");
    }
  }

  @Test
  void fileSystemThatIsFullCostsOneLine() throws Exception {
    Jvm jvm = withTmpfsOn(dir, "size=4k,mode=700").set("stats.dir", dir);
    try (Child child = jvm.start(Source.class)) {
      child.ask("churn 2 10");
      assertThat(errorsAtExit(child)).hasLineCount(1).contains("cannot make the stats segment");
    }
  }

  /** Mounts in a namespace of the child's own. */
  private static Jvm withTmpfsOn(Path folder, String options) {
    Prerequisite.run("a mount namespace", "unshare", "--mount", "true");
    String script = "mount -t tmpfs -o " + options + " none \"$0\" && exec \"$@\"";
    return ringway().prefix(List.of("unshare", "--mount", "sh", "-c", script, folder.toString()));
  }
}
