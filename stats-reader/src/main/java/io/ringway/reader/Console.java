package io.ringway.reader;

import io.ringway.internal.stats.Text;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.IFactory;

/** Where a command writes. */
record Console(PrintWriter out, PrintWriter err, Terminal terminal) {
  void print(List<String> lines) {
    lines.forEach(out::println);
  }

  /** Breaks a line between words, keeping its indent. */
  void printWrapped(String line, int width) {
    String indent = " ".repeat(line.length() - line.stripLeading().length());
    String rest = line;
    while (rest.length() > width && rest.lastIndexOf(' ', width) > indent.length()) {
      int space = rest.lastIndexOf(' ', width);
      out.println(rest.substring(0, space));
      rest = indent + rest.substring(space + 1);
    }
    out.println(rest);
  }

  void warn(String message) {
    out.flush();
    err.println("ringway-stats: " + Text.printable(message));
  }

  /** Makes commands, passing this console to those whose constructor takes one. */
  IFactory commandFactory() {
    return new IFactory() {
      @Override
      public <K> K create(Class<K> type) throws Exception {
        try {
          return type.getDeclaredConstructor(Console.class).newInstance(Console.this);
        } catch (NoSuchMethodException takesNoConsole) {
          return CommandLine.defaultFactory().create(type);
        }
      }
    };
  }
}
