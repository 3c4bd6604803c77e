package io.ringway.benchmarks;

import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point. Exits with 0 on success, 1 if a measurement failed, and 2 for a bad option. */
@Command(
    name = "ringway-benchmarks",
    description = "Measures NIO sockets, with and without Ringway.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Benchmarks.Version.class,
    subcommands = {
      DemoCommand.class,
      SuiteCommand.class,
      ServerCommand.class,
      PingPongCommand.class,
      ThroughputCommand.class,
      VethCommand.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Benchmarks())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, Converters::seconds)
        .setParameterExceptionHandler(
            (e, args) -> {
              CommandLine command = e.getCommandLine();
              command.getErr().println(e.getMessage());
              command
                  .getErr()
                  .println("See: " + command.getCommandSpec().qualifiedName() + " --help");
              return CommandLine.ExitCode.USAGE;
            })
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              if (!(e instanceof IOException)) {
                throw e;
              }
              // A file system exception's message is only the path.
              boolean bare = e instanceof java.nio.file.FileSystemException;
              command
                  .getErr()
                  .println(command.getCommandName() + ": " + (bare ? e : e.getMessage()));
              return CommandLine.ExitCode.SOFTWARE;
            });
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "ringway-benchmarks " + Benchmarks.class.getPackage().getImplementationVersion()
      };
    }
  }
}
