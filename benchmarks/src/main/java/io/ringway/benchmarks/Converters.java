package io.ringway.benchmarks;

import io.ringway.benchmarks.workload.socket.Messages;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads option values, and refuses those out of range. */
final class Converters {
  private static final int MOST_SECONDS = 3600;

  private Converters() {}

  static Duration seconds(String text) {
    String number = text.strip().replaceFirst("s$", "");
    double seconds = number.matches("\\d*\\.?\\d+") ? Double.parseDouble(number) : 0;
    if (seconds < 0.001 || seconds > MOST_SECONDS) {
      throw new TypeConversionException(
          "'" + text + "' is not a number of seconds from 0.001 to " + MOST_SECONDS);
    }
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }

  private static int whole(String text, int least, int most) {
    long value = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw new TypeConversionException(
          "'" + text + "' is not a whole number from " + least + " to " + most);
    }
    return (int) value;
  }

  static final class Size implements ITypeConverter<Integer> {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,9}) ?(?:([km])i?)?b?");

    @Override
    public Integer convert(String text) {
      Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
      long bytes = 0;
      if (size.matches()) {
        int shift = size.group(2) == null ? 0 : size.group(2).equals("k") ? 10 : 20;
        bytes = Long.parseLong(size.group(1)) << shift;
      }
      if (bytes < 1 || bytes > Messages.LARGEST_MESSAGE) {
        throw new TypeConversionException(
            "'" + text + "' is not a size from 1 to 16m, such as 64 or 8k");
      }
      return (int) bytes;
    }
  }

  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return whole(text, 0, 65_535);
    }
  }

  static final class Rate implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return whole(text, 1, 100_000_000);
    }
  }

  static final class Rounds implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return whole(text, 1, 100);
    }
  }
}
