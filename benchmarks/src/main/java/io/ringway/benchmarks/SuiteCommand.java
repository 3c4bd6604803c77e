package io.ringway.benchmarks;

import io.ringway.benchmarks.suite.Suite;
import io.ringway.benchmarks.suite.pair.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(name = "suite", description = "Measures Ringway against its peers and its targets.")
final class SuiteCommand extends Subcommand {
  @Mixin private JvmOptions jvms = new JvmOptions();

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "<id>",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "The rows to measure (default: all).")
  private List<String> only = new ArrayList<>();

  @Option(names = "--list", description = "List the rows and their ids, and measure nothing.")
  private boolean list;

  @Option(
      names = "--rounds",
      converter = Converters.Rounds.class,
      description = "Rounds to take the median of.")
  private int rounds = 5;

  @Option(
      names = "--seconds",
      defaultValue = "0.2",
      paramLabel = "<seconds>",
      description = "How long a contender runs in a round, over its four turns.")
  private Duration round = Duration.ZERO;

  @Option(
      names = "--warm-up",
      defaultValue = "1.5",
      paramLabel = "<seconds>",
      description =
          "Warm-up, counted from when the traffic is on its expected route. Libraries get up to six times this.")
  private Duration warmUp = Duration.ZERO;

  @Option(
      names = "--patience",
      defaultValue = "30",
      paramLabel = "<seconds>",
      description = "How long to wait for rings, or for a process that may have hung.")
  private Duration patience = Duration.ZERO;

  @Option(
      names = "--out",
      paramLabel = "<folder>",
      description = "Where the report, plots and logs go.")
  private Path folder = JvmOptions.home().resolve("suite");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Suite suite;
    try {
      suite = new Suite(only);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command(), "--only: " + e.getMessage(), e);
    }
    if (list) {
      out().println(suite.list().strip());
      return 0;
    }
    Plan plan = new Plan(rounds, round, warmUp, patience);
    return suite.run(jvms.jvms(command()), plan, folder, out(), this::progress) ? 0 : 1;
  }
}
