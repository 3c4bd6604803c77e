package io.ringway.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReferencePageTest {
  private static final Path PAGE = Path.of("../docs/reference/settings.md");

  @Test
  void pageShowsTheTable() throws IOException {
    String page = Files.readString(PAGE);
    int start = page.indexOf('\n', page.indexOf("<!-- table")) + 1;
    String expected =
        page.substring(0, start) + table() + page.substring(page.indexOf("<!-- end of table"));
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(Files.readString(PAGE))
        .as("regenerate with: mvn test -pl config -Ddocs.update")
        .isEqualTo(expected);
  }

  private static String table() {
    StringBuilder table =
        new StringBuilder(
            "\n| setting | default | allowed | meaning |\n| --- | --- | --- | --- |\n");
    for (Setting<?> setting : Setting.values()) {
      table.append(
          "| `%s` | %s | %s | %s |\n"
              .formatted(setting.key(), defaults(setting), setting.allowed(), setting.help()));
    }
    return table + "\n";
  }

  private static <T> String defaults(Setting<T> setting) {
    String usual = setting.format(setting.defaultValue());
    StringBuilder cell = new StringBuilder(usual.isEmpty() ? "unset" : "`" + usual + "`");
    for (Profile profile : Profile.values()) {
      String value = setting.format(setting.defaultValue(profile));
      if (!value.equals(usual)) {
        cell.append("; %s: `%s`".formatted(Setting.PROFILE.format(profile), value));
      }
    }
    return cell.toString();
  }
}
