package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The outcome of the command, run in this JVM. */
record Run(int status, String out, String err) {
  static Run in(Path dir, String command) {
    return on(Terminal.NONE, dir, command);
  }

  static Run on(Terminal terminal, Path dir, String command) {
    List<String> args = new ArrayList<>(Arrays.asList(command.split(" ")));
    args.addAll(List.of("--dir", dir.toString()));
    return run(terminal, args);
  }

  static Run of(String... args) {
    return run(Terminal.NONE, List.of(args));
  }

  private static Run run(Terminal terminal, List<String> args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new Console(new PrintWriter(out), new PrintWriter(err), terminal),
            args.toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  List<JsonObject> json() {
    assertThat(status).as(err).isZero();
    return out.lines().map(line -> JsonParser.parseString(line).getAsJsonObject()).toList();
  }

  void assertFailed(int expectedStatus, String... words) {
    assertThat(status).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
    assertThat(err).hasLineCount(1).startsWith("ringway-stats: ").contains(words);
  }
}
