package io.ringway.internal.spi;

/** The outcome of one of the doctor's checks. The fix is empty if there is nothing to mend. */
public record Finding(Level level, String check, String found, String fix) {
  /** Ringway works in spite of a warning. After a failure it stays on the kernel, or stops. */
  public enum Level {
    OK,
    WARN,
    FAIL
  }

  public static Finding ok(String check, String found) {
    return new Finding(Level.OK, check, found, "");
  }

  public static Finding warning(String check, String found, String fix) {
    return new Finding(Level.WARN, check, found, fix);
  }

  public static Finding failure(String check, String found, String fix) {
    return new Finding(Level.FAIL, check, found, fix);
  }
}
