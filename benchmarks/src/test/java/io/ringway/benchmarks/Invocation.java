package io.ringway.benchmarks;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One run of the command line, in this JVM. */
record Invocation(int status, String out, String err) {
  static Invocation of(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Benchmarks.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(args);
    return new Invocation(status, out.toString(), err.toString());
  }
}
