package io.ringway.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FabricSettingsTest {
  private static final String SECRET = "0123456789abcdef0123456789abcdef";

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {SECRET, SECRET + "\n", "\ufeff" + SECRET + " \r\n\r\n"})
  void aTextSecretIsTheSameHoweverItWasSaved(String text) throws IOException {
    assertThat(with(file(text.getBytes(UTF_8), "rw-------")).fabricSecret())
        .asString(UTF_8)
        .isEqualTo(SECRET);
  }

  @Test
  void aBinarySecretKeepsEveryByte() throws IOException {
    byte[] bytes = new byte[32];
    Arrays.fill(bytes, 1, bytes.length, (byte) '\n');
    assertThat(with(file(bytes, "r--------")).fabricSecret()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rw-r-----", "rw----r--", "rw-----w-"})
  void aSecretThatOthersMayUseIsRefused(String mode) throws IOException {
    assertRefused(file(SECRET.getBytes(UTF_8), mode), mode + "; run chmod 600");
  }

  @Test
  void eachOtherFaultOfTheFileIsNamed() throws IOException {
    assertRefused(folder.resolve("absent"), "a file that exists");
    assertRefused(folder, "a regular file");
    assertRefused(file((SECRET.substring(1) + "\n").getBytes(UTF_8), "rw-------"), "it has 31");
    assertRefused(file(new byte[65_537], "rw-------"), "at most 65536 bytes");
  }

  @Test
  void networksNeedASecret() {
    assertThatThrownBy(() -> Settings.of(Map.of("ringway.fabric.networks", "10.0.0.0/8")))
        .hasMessageContaining("together with ringway.fabric.secret-file");
  }

  @Test
  void theSecretFileHasAVariableThatAShellCanSet() {
    Sources sources = new Sources(Map.of(), Map.of("RINGWAY_FABRIC_SECRET_FILE", "/a"));
    assertThat(new Settings(sources).get(Setting.FABRIC_SECRET_FILE)).contains(Path.of("/a"));
  }

  @Test
  void transportsAreJoinedAsUcxWantsThem() {
    Settings settings = Settings.of(Map.of("ringway.fabric.transports", "RC, ud_v"));
    assertThat(settings.get(Setting.FABRIC_TRANSPORTS)).isEqualTo("rc,ud_v");
  }

  @Test
  void aTimeoutMustOutlastAHeartbeat() {
    for (String refused : new String[] {"0", "1999ms", "3601s"}) {
      assertThatThrownBy(() -> Settings.of(Map.of("ringway.fabric.timeout", refused)))
          .hasMessageContaining("a duration from 2s to 3600s");
    }
    Settings shortest = Settings.of(Map.of("ringway.fabric.timeout", "2s"));
    assertThat(shortest.get(Setting.FABRIC_TIMEOUT)).hasSeconds(2);
  }

  private Path file(byte[] content, String mode) throws IOException {
    Path file = Files.write(Files.createTempFile(folder, "secret", ""), content);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
  }

  private static Settings with(Path secret) {
    return Settings.of(
        Map.of(
            "ringway.fabric.networks",
            "10.0.0.0/8, fd00::/64",
            "ringway.fabric.secret-file",
            secret.toString()));
  }

  private static void assertRefused(Path secret, String cause) {
    assertThatThrownBy(() -> with(secret))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining(secret.toString())
        .hasMessageContaining(cause);
  }
}
