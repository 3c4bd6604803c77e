package io.ringway.reader.cli;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Options whose values have a range. */
final class Converters {
  private Converters() {}

  static final class Interval implements ITypeConverter<Duration> {
    private static final double MAX_SECONDS = 86_400;

    @Override
    public Duration convert(String text) {
      // parseDouble alone would take "NaN", and "1d" as one second.
      double seconds =
          text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") ? Double.parseDouble(text) : 0;
      if (seconds <= 0 || seconds > MAX_SECONDS) {
        throw new TypeConversionException(
            "'" + text + "' is not a number of seconds above 0 and up to 86400, such as 1 or 0.5");
      }
      return Duration.ofNanos((long) Math.ceil(seconds * 1e9));
    }
  }

  static final class Count implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return wholeNumber(text, Long.MAX_VALUE, "a whole number above 0");
    }
  }

  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return (int) wholeNumber(text.strip(), 65_535, "a port from 1 to 65535");
    }
  }

  static final class ListeningPort implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return text.equals("0") ? 0 : (int) wholeNumber(text, 65_535, "a port from 0 to 65535");
    }
  }

  private static long wholeNumber(String text, long max, String allowed) {
    long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
    if (value < 1 || value > max) {
      throw new TypeConversionException("'" + text + "' is not " + allowed);
    }
    return value;
  }
}
