package io.ringway.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "ringway.memory.limit, 1M, 1m",
    "ringway.memory.limit, 64 KiB, 64k",
    "ringway.memory.limit, 1.5GB, 1536m",
    "ringway.memory.limit, 1_048_576, 1m",
    "ringway.memory.limit, AUTO, auto",
    "ringway.rq.depth, 1k, 1024",
    "ringway.rq.stride.size, 128b, 128",
    "ringway.spin, 0.5MS, 500us",
    "ringway.spin, 20\u00b5s, 20us",
    "ringway.spin, 0, 0",
    "ringway.stats, FALSE, off",
    "ringway.sockets, On, on",
    "ringway.report, false, off",
    "ringway.rq, ' \"Regular\" ', regular",
    "ringway.trust.uids, '4294967294 7,7', '4294967294, 7'",
    "ringway.include, '80 CLIENT 10.0.0.1;1-2', 'client 10.0.0.1/32 80, 1-2'"
  })
  void readsValuesAsPeopleWriteThem(String key, String written, String canonical) {
    assertThat(Settings.of(Map.of(key, written)).all()).containsEntry(key, canonical);
  }

  @ParameterizedTest
  @CsvSource({
    "ringway.rq, fast",
    "ringway.rq, ''",
    "ringway.upgrade, on",
    "ringway.stats, maybe",
    "ringway.cq.depth, 500",
    "ringway.cq.depth, 4",
    "ringway.cq.depth, auto",
    "ringway.rq.depth, 0",
    "ringway.rq.stride.size, 8k",
    "ringway.upgrade.after, -1",
    "ringway.stats.sockets, 16.000",
    "ringway.stats.sockets, '16,000'",
    "ringway.memory.limit, 512",
    "ringway.memory.limit, 1x",
    "ringway.memory.limit, m",
    "ringway.memory.limit, 99999999999t",
    "ringway.memory.limit, 99999999999.5t",
    "ringway.spin, 50",
    "ringway.spin, 11s",
    "ringway.trust.uids, root",
    "ringway.trust.uids, 4294967295",
    "ringway.include, localhost",
    "ringway.include, example.invalid",
    "ringway.include, 10.0.0.0/33",
    "ringway.include, 10.0.0/8",
    "ringway.include, 10..0.0.0",
    "ringway.include, 127.0.0.1:80",
    "ringway.exclude, 90-80",
    "ringway.exclude, 65536",
    "ringway.exclude, 80 81",
    "ringway.exclude, client server"
  })
  void refusalNamesKeyValueSourceAndWhatIsAllowed(String key, String value) {
    Setting<?> setting =
        Setting.values().stream().filter(row -> row.key().equals(key)).findAny().orElseThrow();
    assertThatThrownBy(() -> Settings.of(Map.of(key, value)))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContainingAll(key + "=\"" + value + "\"", "system property", setting.allowed());
  }

  @Test
  void refusalIsShortAndHasNoTerminalEscapes() {
    assertThatThrownBy(() -> Settings.of(Map.of("ringway.rq", "\033[2J\n" + "x".repeat(100_000))))
        .message()
        .contains("\\u001b[2J")
        .doesNotContain("\033", "\n")
        .hasSizeLessThan(500);
  }

  @Test
  void defaultsAreAllowedAndReadBack() {
    Settings reread = Settings.of(Settings.of(Map.of()).all());
    assertThat(reread.nonDefault()).isEmpty();
    assertThat(reread.warnings()).isEmpty();
    assertThat(reread.all()).hasSameSizeAs(Setting.values());
  }

  @Test
  void propertyBeatsVariableBeatsFileBeatsProfile(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.properties"),
            "ringway.cq.depth=8\nringway.rq.depth=8\nringway.spin=8us\nringway.profile=latency");
    Settings settings =
        new Settings(
            new Sources(
                Map.of("ringway.cq.depth", "32"),
                Map.of(
                    "RINGWAY_CQ_DEPTH",
                    "16",
                    "RINGWAY_RQ_DEPTH",
                    "16",
                    "RINGWAY_CONFIG",
                    file.toString())));
    assertThat(settings.get(Setting.CQ_DEPTH)).isEqualTo(32);
    assertThat(settings.get(Setting.RQ_DEPTH)).isEqualTo(16);
    assertThat(settings.get(Setting.SPIN)).isEqualTo(Duration.ofNanos(8000));
    assertThat(settings.get(Setting.SPIN_KERNEL)).isTrue();
  }

  @Test
  void loadReadsSystemProperties() {
    System.setProperty("ringway.cq.depth", "64");
    try {
      assertThat(Settings.load().nonDefault()).containsEntry("ringway.cq.depth", "64");
    } finally {
      System.clearProperty("ringway.cq.depth");
    }
  }

  @Test
  void profileChangesCountAsNonDefault() {
    assertThat(Settings.of(Map.of("ringway.profile", "efficient")).nonDefault())
        .isEqualTo(Map.of("ringway.profile", "efficient", "ringway.spin", "0"));
  }

  @Test
  void aNameThatStopsShortSuggestsTheOneThatItBegins() {
    assertThat(new Settings(new Sources(Map.of(), Map.of("RINGWAY_XDP", "eth1"))).warnings())
        .singleElement()
        .asString()
        .endsWith("RINGWAY_XDP_INTERFACES?");
  }

  @Test
  void unknownNamesSuggestTheNearestInTheirOwnSpelling() {
    Sources sources =
        new Sources(
            Map.of("ringway.memory.limt", "1m", "user.name", "x"),
            Map.of("RINGWAY_UPGARDE", "off", "PATH", "/bin"));
    assertThat(new Settings(sources).warnings())
        .satisfiesExactly(
            first ->
                assertThat(first).contains("ringway.memory.limt").endsWith("ringway.memory.limit?"),
            second -> assertThat(second).contains("RINGWAY_UPGARDE").endsWith("RINGWAY_UPGRADE?"));
  }

  @Test
  void autoDepthMakes256KibOfAtLeastFourBuffers() {
    assertThat(Settings.of(Map.of()).rqDepth()).isEqualTo(8);
    assertThat(Settings.of(Map.of("ringway.rq", "regular")).rqDepth()).isEqualTo(128);
    assertThat(Settings.of(Map.of("ringway.rq.stride.size", "4k")).rqDepth()).isEqualTo(4);
  }

  @Test
  void ringOver256MibIsRefused() {
    assertThat(Settings.of(Map.of("ringway.rq.depth", "8192")).rqDepth()).isEqualTo(8192);
    assertThatThrownBy(() -> Settings.of(Map.of("ringway.rq.depth", "16384")))
        .hasMessageContainingAll("ringway.rq.depth", "at most 8192", "256m");
  }
}
