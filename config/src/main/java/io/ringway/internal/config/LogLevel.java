package io.ringway.internal.config;

import java.util.Locale;
import java.util.Optional;

/** How much is logged. Each level includes those before it. */
public enum LogLevel {
  WARN(1),
  CONTROL(2),
  DATA(3);

  private final int code;

  LogLevel(int code) {
    this.code = code;
  }

  public static Optional<LogLevel> ofCode(int code) {
    for (LogLevel level : values()) {
      if (level.code == code) {
        return Optional.of(level);
      }
    }
    return Optional.empty();
  }

  /** The level's number in a stats segment, and in a request to change it. */
  public int code() {
    return code;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
