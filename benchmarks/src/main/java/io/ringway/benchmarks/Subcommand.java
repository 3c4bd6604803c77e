package io.ringway.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** A command that prints through picocli, so that tests can read what it prints. */
abstract class Subcommand implements Callable<Integer> {
  @CommandLine.Spec private @Nullable CommandSpec spec;

  final CommandLine command() {
    return requireNonNull(spec).commandLine();
  }

  final PrintWriter out() {
    return command().getOut();
  }

  final void progress(String line) {
    command().getErr().println(line);
  }
}
