package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class ManPageTest {
  private static final Pattern LONG_OPTION = Pattern.compile("(?m)^ {2,7}(?:-\\w, )?(--[a-z-]+)");

  @TempDir Path dir;

  @Test
  void eachCommandHasASectionWithTheOptionsOfItsHelp() throws Exception {
    String page = render(ManPage.commands());
    assertThat(ManPage.commands().subcommands()).containsKeys("watch", "doctor");
    for (String command : ManPage.commands().subcommands().keySet()) {
      String section = page.split("(?m)^   " + command + "\n", 2)[1].split("(?m)^ {0,3}\\S", 2)[0];
      List<String> inHelp =
          options(Run.of(command, "--help").out()).stream()
              .filter(option -> !List.of("--help", "--version").contains(option))
              .toList();
      assertThat(options(section)).as(command).containsExactlyInAnyOrderElementsOf(inHelp);
    }
    assertThat(options(page)).contains("--help", "--version", "--interval");
    assertThat(page.replaceAll("\\s+", " "))
        .contains("ringway-stats report [OPTION...] FILE", "log-level [OPTION...] [LEVEL]")
        .contains("Default: 19464.", "summary, counters, sockets")
        .doesNotContain("${", "%n");
  }

  @Test
  void descriptionThatLooksLikeRoffStaysText() throws Exception {
    String odd = ".SH 'a' \\fB `b` --c";
    CommandSpec root = CommandSpec.create().name("root");
    root.addOption(OptionSpec.builder("--odd").description(odd).build());
    assertThat(render(root)).contains(odd);
  }

  private String render(CommandSpec root) throws Exception {
    Path file = Files.writeString(dir.resolve("page.1"), ManPage.of(root, "1.2.3"));
    Run groff = Tool.run(dir, "groff", "-man", "-ww", "-Tutf8", "-P-cbou", file.toString());
    assertThat(groff.err()).isEmpty();
    assertThat(groff.status()).isZero();
    return groff.out();
  }

  private static List<String> options(String text) {
    return LONG_OPTION.matcher(text).results().map((MatchResult each) -> each.group(1)).toList();
  }
}
