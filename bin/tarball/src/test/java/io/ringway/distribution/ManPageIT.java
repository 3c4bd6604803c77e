package io.ringway.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.distribution.Sandbox.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pages as man shows them. */
class ManPageIT {
  private static final Pattern OPTION_OR_VARIABLE =
      Pattern.compile("(?<=[\\s\\[])--?[a-zA-Z]+|RINGWAY_[A-Z*]+");

  @TempDir Path folder;
  private Sandbox sandbox;
  private Path home;

  @BeforeEach
  void open() throws Exception {
    sandbox = new Sandbox(folder);
    home = sandbox.unpack("here");
  }

  @AfterEach
  void close() {
    sandbox.close();
  }

  @Test
  void launchersPageHasTheUsageAndExamplesOfItsHelp() throws Exception {
    List<String> help = help().lines().toList();
    String page = render("ringway");

    assertThat(section(page, "SYNOPSIS"))
        .isEqualTo(
            help.stream()
                .takeWhile(line -> !line.isEmpty())
                .map(line -> line.replace("Usage:", "").strip())
                .toList());
    assertThat(section(page, "EXAMPLES"))
        .isEqualTo(
            help.stream().filter(line -> line.matches("  \\S.*")).map(String::strip).toList());
  }

  @Test
  void launchersPageHasAnEntryForEachOptionAndVariableOfItsHelp() throws Exception {
    String page = render("ringway");
    // A line that is indented further belongs to an entry's text.
    String entries =
        Stream.of("OPTIONS", "ENVIRONMENT")
            .flatMap(title -> indentedLines(page, title))
            .filter(line -> line.matches(" {1,7}\\S.*"))
            .collect(Collectors.joining("\n"));
    // These are options of the examples' commands and of the JVM.
    String help = help().replace(" -jar", "").replace(" -Dringway", "");

    assertThat(names(entries)).containsAll(names(help));
    assertThat(names(entries))
        .filteredOn(name -> name.startsWith("-"))
        .isNotEmpty()
        .isSubsetOf(names(help));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ringway", "ringway-stats"})
  void pageNamesItsCommandAndRelease(String command) throws Exception {
    String page = render(command);

    assertThat(section(page, "NAME").get(0)).startsWith(command + " - ");
    assertThat(page).contains(System.getProperty("release"));
  }

  private String help() throws Exception {
    return sandbox.succeed(home.resolve("bin/ringway"), "--help");
  }

  private String render(String command) throws Exception {
    sandbox.export("LC_ALL", "C");
    sandbox.export("MANWIDTH", 120);
    Result result =
        sandbox.run(Sandbox.tool("man"), "--warnings", "-M", home.resolve("man"), command);
    assertThat(result.errors()).isEmpty();
    return result.output();
  }

  private static List<String> section(String page, String title) {
    return indentedLines(page, title).map(String::strip).toList();
  }

  private static Stream<String> indentedLines(String page, String title) {
    return page.lines()
        .filter(line -> !line.isBlank())
        .dropWhile(line -> !line.equals(title))
        .skip(1)
        .takeWhile(line -> line.startsWith(" "));
  }

  private static List<String> names(String text) {
    return OPTION_OR_VARIABLE.matcher(text).results().map(MatchResult::group).toList();
  }
}
