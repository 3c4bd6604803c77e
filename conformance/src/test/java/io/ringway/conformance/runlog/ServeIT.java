package io.ringway.conformance.runlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.ringway.conformance.harness.Acceleration;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ServeIT {
  private static final Path RULES = Jars.built("config/examples/prometheus-alerts.yml");

  @TempDir Path folder;
  private Process exporter;

  @AfterEach
  void stopExporter() {
    if (exporter != null) {
      exporter.destroyForcibly().onExit().join();
    }
  }

  @Test
  @Tag("smoke")
  void followsLiveProcessesOnLoopbackWithNoSocketLabels() throws Exception {
    URI url = serve();
    assertThat(Command.run("ss", "-Hltn", "sport = :" + url.getPort())).contains("127.0.0.1");
    assertThat(scrape(url)).contains("ringway_processes 0.0");
    try (Child first = talker().start(Talker.class);
        Child second = talker().start(Talker.class)) {
      first.nextLine();
      second.nextLine();
      assertThat(scrape(url))
          .contains("ringway_processes 2.0")
          .contains("ringway_ring_kernel_drops_total{", "ringway_ring_kernel_discards_total{")
          .containsPattern(receivedBy(first))
          .containsPattern(receivedBy(second))
          .doesNotContain("socket=", "local=", "remote=");
      first.kill();
      Files.writeString(folder.resolve("1-1.stats"), "not a segment");
      assertThat(scrape(url))
          .contains("ringway_processes 1.0", "ringway_unreadable_segments 1.0")
          .doesNotContainPattern(receivedBy(first))
          .containsPattern(receivedBy(second));
    }
    assertThatIOException()
        .isThrownBy(() -> Command.run(command("--port", Integer.toString(url.getPort()))))
        .withMessageContaining("cannot listen on 127.0.0.1:" + url.getPort());
  }

  @Test
  void showsEachProcessesReleaseAndWhetherItIsSwitchedOff() throws Exception {
    URI url = serve();
    String release;
    try (JarFile jar = new JarFile(Jars.ringway().toFile())) {
      release = jar.getManifest().getMainAttributes().getValue("Implementation-Version");
    }
    try (Child child = talker().start(Talker.class)) {
      child.nextLine();
      assertThat(scrape(url))
          .containsPattern("ringway_build_info\\{.*version=\"" + Pattern.quote(release) + "\"} 1\n")
          .containsPattern("ringway_acceleration_enabled\\{.*} 1.0\n");

      Path segment = new StatsFolder(folder).files().get(0);
      Acceleration.ask(segment, false);
      Await.until(
          "it shows off",
          () ->
              scrape(url)
                  .lines()
                  .anyMatch(line -> line.matches("ringway_acceleration_enabled\\{.*} 0.0")));
    }
  }

  @Test
  void promtoolAcceptsEveryMetricAndTheRulesUseNoOther() throws Exception {
    Prerequisite.run("promtool", "promtool", "--version");
    Jvm oddlyNamed = talker().option("-Dname=a\"b\\c}");
    try (Child child = oddlyNamed.start(Talker.class)) {
      String port = child.nextLine();
      String metrics = scrape(serve("--sockets"));
      Path file = Files.writeString(folder.resolve("metrics"), metrics);
      assertThat(Command.run("sh", "-c", "promtool check metrics <\"$0\"", file.toString()))
          .isEmpty();
      assertThat(metrics)
          .containsPattern(
              "ringway_socket_rx_bytes_total\\{local=\"127.0.0.1:" + port + "\".* 19200.0")
          .contains("name=\"a\\\"b\\\\c}\"", "path=\"shm\"");
      assertThat(
              Pattern.compile("ringway_\\w+")
                  .matcher(Files.readString(RULES))
                  .results()
                  .map(MatchResult::group))
          .isNotEmpty()
          .allMatch(name -> metrics.contains("\n" + name));
    }
  }

  @Test
  void alertRulesFireOnDropsAndExhaustionAndNotOtherwise() throws Exception {
    Prerequisite.run("promtool", "promtool", "--version");
    Files.copy(RULES, folder.resolve("rules.yml"));
    Path cases = folder.resolve("cases.yml");
    try (InputStream in = getClass().getResourceAsStream("alert-cases.yml")) {
      Files.copy(in, cases);
    }
    assertThat(Command.run("promtool", "check", "rules", "--lint-fatal", RULES.toString()))
        .contains("SUCCESS");
    assertThat(Command.run("promtool", "test", "rules", cases.toString())).contains("SUCCESS");
  }

  private Jvm talker() {
    return Jvm.on(Jdk.first()).ringway().set("upgrade", "eager").set("stats.dir", folder);
  }

  private static String receivedBy(Child child) {
    return "ringway_rx_bytes_total\\{name=\"%s\",pid=\"%d\",started=\"\\d+\"} %d.0"
        .formatted(Talker.class.getName(), child.pid(), Talker.BYTES);
  }

  private List<String> command(String... options) {
    List<String> command = new ArrayList<>(List.of(Jdk.last().java().toString(), "-jar"));
    command.addAll(List.of(Jars.statsReader().toString(), "serve", "--dir", folder.toString()));
    command.addAll(List.of(options));
    return command;
  }

  private URI serve(String... options) throws IOException {
    List<String> command = command(options);
    command.addAll(List.of("--port", "0"));
    Path errors = folder.resolve("errors");
    exporter = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    String url = exporter.inputReader(UTF_8).readLine();
    assertThat(url).as(Files.readString(errors)).startsWith("http://127.0.0.1:");
    return URI.create(url);
  }

  private static String scrape(URI url) throws IOException {
    try (InputStream in = url.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
