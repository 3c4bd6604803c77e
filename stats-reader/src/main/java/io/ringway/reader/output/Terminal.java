package io.ringway.reader.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What standard output can do.
 *
 * @param device the terminal's device file, or null for a pipe or a file
 */
public record Terminal(@Nullable File device, boolean colour) {
  public static final Terminal NONE = new Terminal(null, false);

  private static final Pattern ROWS_AND_COLUMNS = Pattern.compile("([1-9]\\d*) ([1-9]\\d*)\\s*");
  private static final String HOME = "\033[H";
  private static final String ERASE_LINE = "\033[2K";
  private static final String ERASE_BELOW = "\033[J";
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";

  public record Size(int rows, int columns) {
    /** The last row is the cursor's, or the screen would scroll. */
    public int linesOfAFrame() {
      return Math.max(2, rows - 1);
    }
  }

  /** Not System.console(), which depends on standard input too, and on the JDK's version. */
  public static Terminal ofStandardOutput() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/1")).toString();
      if (device.matches("/dev/(pts/|tty|console).*") && !"dumb".equals(System.getenv("TERM"))) {
        return new Terminal(
            new File(device), System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
      }
      return NONE;
    } catch (IOException closed) {
      return NONE;
    }
  }

  public boolean isInteractive() {
    return device != null;
  }

  /** The size now, as the user may resize the window. A pipe has no bounds. */
  public Size size() {
    if (device == null) {
      return new Size(Integer.MAX_VALUE, Integer.MAX_VALUE);
    }
    Matcher size = ROWS_AND_COLUMNS.matcher(askStty(device));
    return size.matches()
        ? new Size(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2)))
        : new Size(24, 80);
  }

  public String alarm(String text) {
    return colour ? "\033[1;31m" + text + "\033[0m" : text;
  }

  public String heading(String text) {
    return colour ? "\033[1m" + text + "\033[0m" : text;
  }

  /** Overwrites the screen without blanking it first, and leaves no mode set. */
  public static String frame(List<String> lines, Size size) {
    int room = size.linesOfAFrame();
    int shown = lines.size() <= room ? lines.size() : room - 1;
    StringBuilder frame = new StringBuilder(HOME).append(WRAP_OFF);
    lines.subList(0, shown).forEach(line -> frame.append(ERASE_LINE).append(line).append('\n'));
    if (shown < lines.size()) {
      frame.append(ERASE_LINE).append("... ").append(lines.size() - shown).append(" more lines\n");
    }
    return frame.append(ERASE_BELOW).append(WRAP_ON).toString();
  }

  private static String askStty(File device) {
    try {
      Process stty = new ProcessBuilder("stty", "size").redirectInput(device).start();
      return new String(stty.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException noStty) {
      return "";
    }
  }
}
