package io.ringway.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ringway.rq=regular", "\ufeffringway.rq=regular\r\n",
            "\ufeff# note\rringway.rq : regular \t\r",
        "ringway.rq\u00a0=\u00a0regular", "ringway.rq=\"regular\" # why", "RINGWAY_RQ='REGULAR'",
        "ringway.rq=regular\nringway.rq=regular"
      })
  void fileAsTypedOrSavedReadsAsTheCleanOne(String text) throws IOException {
    Settings settings = load(text);
    assertThat(settings.get(Setting.RQ)).isEqualTo(RqKind.REGULAR);
    assertThat(settings.warnings()).isEmpty();
  }

  @Test
  void repeatedKeyWarnsAndTheLastCounts() throws IOException {
    Settings settings = load("ringway.cq.depth=8\nringway.cq.depth=16");
    assertThat(settings.get(Setting.CQ_DEPTH)).isEqualTo(16);
    assertThat(settings.warnings()).singleElement().asString().contains("more than once");
  }

  @Test
  void keyWithoutThePrefixSuggestsTheFullKey() throws IOException {
    assertThat(load("spin=0").warnings()).singleElement().asString().endsWith("ringway.spin?");
  }

  @Test
  void foreignFileGivesFewWarnings() throws IOException {
    assertThat(load("a=b\n".repeat(200_000)).warnings())
        .hasSize(2)
        .last()
        .asString()
        .contains("199980 more");
  }

  @Test
  void badValueNamesTheFile() {
    assertThatThrownBy(() -> load("ringway.spin=soon")).hasMessageContaining("from file " + file());
  }

  @Test
  void unusableFileIsRefusedWithItsCause() throws IOException {
    assertRefused(file(), "No such file");
    assertRefused(folder, "Is a directory");
    assertRefused(Path.of("/dev/zero"), "larger");
    assertRefused(
        Files.writeString(file(), "ringway.rq=regular", StandardCharsets.UTF_16), "not UTF-8");
    assertRefused(Files.writeString(file(), "ringway.log.file=\\users"), "Malformed");
    assertRefused(Files.writeString(file(), "ringway.config=other"), "no line in a file");
  }

  @ParameterizedTest
  @EnumSource(Profile.class)
  void exampleIsItsProfileAndItsCommentedLinesAreValid(Profile profile) throws IOException {
    String name = profile.name().toLowerCase(Locale.ROOT);
    String example = Files.readString(Path.of("examples", name + ".properties"));
    assertThat(load(example).all()).isEqualTo(load("ringway.profile=" + name).all());
    assertThat(load(example.replace("#ringway.", "ringway.")).warnings()).isEmpty();
  }

  private static void assertRefused(Path file, String cause) {
    assertThatThrownBy(() -> Settings.of(Map.of("ringway.config", file.toString())))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContainingAll("ringway.config", file.toString(), cause);
  }

  private Settings load(String text) throws IOException {
    return Settings.of(Map.of("ringway.config", Files.writeString(file(), text).toString()));
  }

  private Path file() {
    return folder.resolve("ringway.properties");
  }
}
