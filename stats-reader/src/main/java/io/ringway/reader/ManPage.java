package io.ringway.reader;

import static java.util.stream.Collectors.joining;

import io.ringway.reader.output.Console;
import io.ringway.reader.output.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Writes ringway-stats(1) from the commands' own options. The build runs it, and leaves it out of
 * the shipped jar. Picocli's generator would need AsciiDoctor, and makes a page for each command.
 */
public final class ManPage {
  private static final String DESCRIPTION =
      """
      .PP
      Every process that runs with Ringway publishes its counters in a shared-memory file, its
      .IR segment .
      This command reads segments, so the process needs no port or flag for it.
      .SH COMMANDS
      """;

  private static final String CLOSING =
      """
      .SH ENVIRONMENT
      .TP
      .B RINGWAY_STATS_DIR
      The folder of segments, unless \\fB\\-\\-dir\\fR is given.
      .TP
      .B RINGWAY_CONFIG
      A file of settings, which may name that folder as \\fBringway.stats.dir\\fR.
      .TP
      .B NO_COLOR
      If set and not empty, output has no colour.
      .TP
      .B JAVA_HOME
      The JDK that runs the command. By default it is the \\fBjava\\fR on the PATH.
      .SH FILES
      .TP
      .I /dev/shm/ringway\\-<uid>
      The default folder of one user's segments.
      .SH EXIT STATUS
      .TP
      .B 0
      Success.
      .TP
      .B 1
      A process was not found or not switched, a file could not be read, or the output could not
      be written.
      .TP
      .B 2
      The command line was wrong.
      .SH SEE ALSO
      .BR ringway (1),
      and \\fIdocs/reference/stats.md\\fR in Ringway's manual.
      """;

  private final StringBuilder roff = new StringBuilder();

  private ManPage() {}

  /** Takes the file to write, and Ringway's version. */
  public static void main(String[] args) throws IOException {
    Files.writeString(Path.of(args[0]), of(commands(), args[1]));
  }

  static CommandSpec commands() {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Console console = new Console(nowhere, nowhere, Terminal.NONE);
    return new CommandLine(Main.class, Main.commandFactory(console)).getCommandSpec();
  }

  static String of(CommandSpec root, String version) {
    ManPage page = new ManPage();
    page.line(".TH RINGWAY\\-STATS 1 \"\" \"Ringway " + escape(version) + "\" \"User Commands\"");
    // A setting's name must not be hyphenated, and justified lines cannot always hold a long one.
    page.line(".nh\n.ad l\n.ds AD l\n.nr HY 0");
    page.line(
        ".SH NAME\nringway\\-stats \\- show what Ringway does in running processes, and switch it off or on");
    page.line(".SH SYNOPSIS\n" + bold(root.name()) + " \\fICOMMAND\\fR [\\fIOPTION\\fR...]");
    page.line(".SH DESCRIPTION");
    page.text(root.usageMessage().description());
    page.roff.append(DESCRIPTION);
    root.subcommands().values().forEach(command -> page.command(command.getCommandSpec()));
    page.line(".SH OPTIONS OF EVERY COMMAND");
    root.options().forEach(option -> page.argument(term(option), option));
    return page.roff + CLOSING;
  }

  private void command(CommandSpec command) {
    List<OptionSpec> options =
        command.options().stream()
            .filter(option -> !option.hidden() && !option.usageHelp() && !option.versionHelp())
            .toList();
    line(".SS " + escape(command.name()));
    line(
        bold(command.qualifiedName())
            + (options.isEmpty() ? "" : " [\\fIOPTION\\fR...]")
            + command.positionalParameters().stream().map(ManPage::synopsis).collect(joining()));
    line(".PP");
    text(command.usageMessage().description());
    command.positionalParameters().forEach(each -> argument(italic(each.paramLabel()), each));
    options.forEach(option -> argument(term(option), option));
  }

  private static String synopsis(PositionalParamSpec parameter) {
    String label = italic(parameter.paramLabel());
    return parameter.arity().min() == 0 ? " [" + label + "]" : " " + label;
  }

  private static String term(OptionSpec option) {
    String names = Stream.of(option.names()).map(ManPage::bold).collect(joining(", "));
    String more = option.splitRegex().isEmpty() ? "" : escape(option.splitRegex()) + "...";
    return option.arity().max() == 0 ? names : names + " " + italic(option.paramLabel()) + more;
  }

  private void argument(String term, ArgSpec argument) {
    line(".TP\n" + term);
    text(argument.description());
  }

  /** The zero-width character keeps a line that starts with a dot from being read as a request. */
  private void text(String[] paragraphs) {
    String.join("\n", paragraphs)
        .replace("%n", "\n")
        .replace("%%", "%")
        .lines()
        .filter(line -> !line.isBlank())
        .forEach(line -> line("\\&" + escape(line.strip())));
  }

  private void line(String line) {
    roff.append(line).append('\n');
  }

  private static String bold(String text) {
    return "\\fB" + escape(text) + "\\fR";
  }

  private static String italic(String text) {
    return "\\fI" + escape(text) + "\\fR";
  }

  /** Roff would turn these into typographer's signs, which a shell does not take when pasted. */
  private static String escape(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga");
  }
}
