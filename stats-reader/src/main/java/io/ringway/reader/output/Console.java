package io.ringway.reader.output;

import io.ringway.internal.stats.Text;
import java.io.PrintWriter;
import java.util.List;

/** Where a command writes. */
public record Console(PrintWriter out, PrintWriter err, Terminal terminal) {
  public void print(List<String> lines) {
    lines.forEach(out::println);
  }

  /** Breaks a line between words, keeping its indent. */
  public void printWrapped(String line, int width) {
    String indent = " ".repeat(line.length() - line.stripLeading().length());
    String rest = line;
    while (rest.length() > width && rest.lastIndexOf(' ', width) > indent.length()) {
      int space = rest.lastIndexOf(' ', width);
      out.println(rest.substring(0, space));
      rest = indent + rest.substring(space + 1);
    }
    out.println(rest);
  }

  public void warn(String message) {
    out.flush();
    err.println("ringway-stats: " + Text.printable(message));
  }
}
