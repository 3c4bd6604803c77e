package io.ringway.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.internal.stats.Text;
import io.ringway.reader.cli.AccelerationCommand;
import io.ringway.reader.cli.CleanCommand;
import io.ringway.reader.cli.DoctorCommand;
import io.ringway.reader.cli.ErrorsCommand;
import io.ringway.reader.cli.ExplainCommand;
import io.ringway.reader.cli.ListCommand;
import io.ringway.reader.cli.LogLevelCommand;
import io.ringway.reader.cli.ReportCommand;
import io.ringway.reader.cli.ServeCommand;
import io.ringway.reader.cli.ShowCommand;
import io.ringway.reader.cli.WatchCommand;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.source.Failure;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import picocli.AutoComplete.GenerateCompletion;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point. Every failure is one line on stderr: status 2 for misuse, 1 for the rest. */
@Command(
    name = "ringway-stats",
    description =
        "Shows from outside whether a process is accelerated, how fast it runs and what is wrong.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      ListCommand.class,
      ShowCommand.class,
      WatchCommand.class,
      ExplainCommand.class,
      ReportCommand.class,
      ServeCommand.class,
      ErrorsCommand.class,
      LogLevelCommand.class,
      AccelerationCommand.class,
      CleanCommand.class,
      DoctorCommand.class,
      GenerateCompletion.class
    })
public final class Main {
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"ringway-stats " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  private Main() {}

  public static void main(String[] args) {
    // Not System.out, which would hide a closed pipe from watch.
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    Console console = new Console(out, err, Terminal.ofStandardOutput());
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> console.warn(explain(error)));
    System.exit(run(console, args));
  }

  /** Files are checked as they are read, but a table, JSON or scrape of every row takes more. */
  private static String explain(Throwable error) {
    return error instanceof OutOfMemoryError ? Text.heapTooSmall("the output") : error.toString();
  }

  static int run(Console console, String... args) {
    CommandLine commandLine = new CommandLine(new Main(), commandFactory(console));
    int status =
        commandLine
            .setOut(console.out())
            .setErr(console.err())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((misuse, unused) -> explainMisuse(console, misuse))
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  console.warn(
                      failure instanceof Failure
                          ? String.valueOf(failure.getMessage())
                          : failure.toString());
                  return ExitCode.SOFTWARE;
                })
            .execute(args);
    // This flushes. A closed pipe is how a watch is meant to end.
    if (console.out().checkError() && !isWatch(commandLine)) {
      console.warn("cannot write the whole output: the disk is full, or the pipe has closed");
      return ExitCode.SOFTWARE;
    }
    return status;
  }

  /** Makes commands, passing the console to those whose constructor takes one. */
  static IFactory commandFactory(Console console) {
    return new IFactory() {
      @Override
      public <K> K create(Class<K> type) throws Exception {
        try {
          return type.getConstructor(Console.class).newInstance(console);
        } catch (NoSuchMethodException takesNoConsole) {
          return CommandLine.defaultFactory().create(type);
        }
      }
    };
  }

  private static boolean isWatch(CommandLine commandLine) {
    return commandLine.getParseResult().asCommandLineList().stream()
        .anyMatch(command -> command.getCommand() instanceof WatchCommand);
  }

  private static int explainMisuse(Console console, ParameterException misuse) {
    CommandLine command = misuse.getCommandLine();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(console.err());
    } else {
      console.warn(
          misuse.getMessage() + " (see " + command.getCommandSpec().qualifiedName() + " --help)");
    }
    return ExitCode.USAGE;
  }
}
