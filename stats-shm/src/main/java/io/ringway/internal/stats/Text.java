package io.ringway.internal.stats;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Wording that the exit report and the reader share. */
public final class Text {
  private static final String[] BYTE_UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

  private Text() {}

  /** Replaces whatever could steer a terminal, break a line or reorder text with '?'. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int point = text.codePointAt(i);
      safe.appendCodePoint(
          switch (Character.getType(point)) {
            case Character.CONTROL,
                Character.FORMAT,
                Character.SURROGATE,
                Character.LINE_SEPARATOR,
                Character.PARAGRAPH_SEPARATOR ->
                '?';
            default -> point;
          });
    }
    return safe.toString();
  }

  /** Bytes as printable ASCII. A quote, a backslash and every other byte become {@code \xNN}. */
  public static String escape(byte[] bytes) {
    StringBuilder text = new StringBuilder(bytes.length);
    for (byte value : bytes) {
      if (value >= ' ' && value <= '~' && value != '"' && value != '\\') {
        text.append((char) value);
      } else {
        text.append("\\x").append(HexFormat.of().toHexDigits(value));
      }
    }
    return text.toString();
  }

  /** "127.0.0.1:80" or "[::1]:80", and "*" for no address. */
  public static String address(@Nullable InetSocketAddress address) {
    if (address == null) {
      return "*";
    }
    String host = address.getAddress().getHostAddress();
    if (address.getAddress() instanceof Inet6Address) {
      host = "[" + shortenZeros(host) + "]";
    }
    return host + ":" + address.getPort();
  }

  /** "512 B" or "1.5 MiB". */
  public static String bytes(double bytes) {
    if (Math.abs(bytes) < 1024) {
      return String.format(Locale.ROOT, bytes == Math.rint(bytes) ? "%.0f B" : "%.1f B", bytes);
    }
    int unit = 0;
    double scaled = bytes / 1024;
    for (; Math.abs(scaled) >= 1024 && unit < BYTE_UNITS.length - 1; unit++) {
      scaled /= 1024;
    }
    return String.format(Locale.ROOT, "%.1f %s", scaled, BYTE_UNITS[unit]);
  }

  /** A share that reads as 0% or 100% only when it is exactly that; "-" of nothing. */
  public static String percent(double part, double whole) {
    if (whole <= 0) {
      return "-";
    }
    double percent = 100 * part / whole;
    if (part > 0 && part < whole) {
      percent = Math.max(0.1, Math.min(99.9, percent));
    }
    return String.format(Locale.ROOT, "%.1f%%", percent);
  }

  /** "1 socket" or "2 sockets". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** The cause of a failed file operation, without the file's name. */
  public static String cause(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    } else if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (failure instanceof NotDirectoryException) {
      return "not a folder";
    }
    String cause = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
    return cause == null ? failure.getClass().getSimpleName() : cause;
  }

  /** For the reader, when something that is within the limits does not fit all the same. */
  public static String heapTooSmall(String what) {
    return what
        + " does not fit in the reader's heap of "
        + bytes((double) Runtime.getRuntime().maxMemory())
        + "; raise that, as with JDK_JAVA_OPTIONS=-Xmx8g";
  }

  /** Writes the first longest run of two or more zero groups as "::" (RFC 5952). */
  private static String shortenZeros(String host) {
    int percent = host.indexOf('%');
    String scope = percent < 0 ? "" : host.substring(percent);
    String groups = ":" + host.substring(0, host.length() - scope.length()) + ":";
    for (int zeros = 8; zeros >= 2; zeros--) {
      String run = ":0".repeat(zeros) + ":";
      int start = groups.indexOf(run);
      if (start >= 0) {
        int end = start + run.length();
        String before = start == 0 ? "" : groups.substring(1, start);
        String after = end == groups.length() ? "" : groups.substring(end, groups.length() - 1);
        return before + "::" + after + scope;
      }
    }
    return host;
  }
}
