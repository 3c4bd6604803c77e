package io.ringway.reader.output;

import io.ringway.internal.stats.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Where a command writes. */
public record Console(PrintWriter out, PrintWriter err, Terminal terminal) {
  public void print(List<String> lines) {
    lines.forEach(out::println);
  }

  public void printWrapped(String line, int width) {
    print(wrap(line, width));
  }

  /** Breaks a line between words, keeping its indent. */
  public static List<String> wrap(String line, int width) {
    List<String> lines = new ArrayList<>();
    String indent = " ".repeat(line.length() - line.stripLeading().length());
    String rest = line;
    while (rest.length() > width) {
      int space = rest.lastIndexOf(' ', width);
      if (space <= indent.length()) {
        space = rest.indexOf(' ', indent.length()); // A word that is too long gets its own line.
      }
      if (space < 0) {
        break;
      }
      lines.add(rest.substring(0, space));
      rest = indent + rest.substring(space + 1);
    }
    lines.add(rest);
    return lines;
  }

  public void warn(String message) {
    out.flush();
    err.println("ringway-stats: " + Text.printable(message));
  }
}
