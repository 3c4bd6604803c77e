package io.ringway.internal.service;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where Ringway's few words go: stderr, a file or System.Logger, and never stdout. */
public final class Log {
  private final @Nullable Path file;
  private final @Nullable SystemLog system;

  public Log(Settings settings) {
    file = settings.get(Setting.LOG_FILE).orElse(null);
    system = settings.get(Setting.LOG_SYSTEM) ? new SystemLog() : null;
  }

  /** One line about something that did not stop the program. */
  public void warn(String message) {
    if (system == null || !system.warn(message)) {
      write("Ringway: " + message + "\n");
    }
  }

  /** Several lines. Once the shutdown hooks run, a logger may have closed, and is passed over. */
  public void report(String report, boolean hooksAreRunning) {
    if (system == null || hooksAreRunning || !system.warn(report)) {
      write(report + "\n");
    }
  }

  /** Never through System.Logger, whose back end may send it to a socket that is traced. */
  void trace(String line) {
    write("Ringway: " + line + "\n");
  }

  boolean usesSystemLogger() {
    return system != null;
  }

  private synchronized void write(String text) {
    if (file != null) {
      try {
        Files.writeString(file, text, CREATE, APPEND);
        return;
      } catch (IOException e) {
        System.err.println("Ringway: cannot write to ringway.log.file: " + e);
      }
    }
    System.err.print(text);
    System.err.flush();
  }
}
