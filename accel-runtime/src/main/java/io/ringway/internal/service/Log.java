package io.ringway.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedAction;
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

  /**
   * For use inside a read or a write. It passes by System.Logger and System.err, either of which
   * the program may have pointed at the very socket in use.
   */
  @SuppressWarnings("removal") // The program's thread need not be allowed to write there.
  void direct(String line) {
    PrivilegedAction<Boolean> writing =
        () -> {
          Descriptor.STDERR.print(appendToFile("Ringway: " + line + "\n"));
          return true;
        };
    java.security.AccessController.doPrivileged(writing);
  }

  boolean usesSystemLogger() {
    return system != null;
  }

  /** Holds no lock while in System.err, whose stream may wait for a thread that is tracing. */
  private void write(String text) {
    String left = appendToFile(text);
    if (left.isEmpty()) {
      return;
    }
    try {
      System.err.print(left);
      System.err.flush();
    } catch (RuntimeException | Error brokenByTheProgram) {
      Descriptor.STDERR.print(left);
    }
  }

  /** Returns what is left for stderr. */
  private synchronized String appendToFile(String text) {
    if (file == null) {
      return text;
    }
    try {
      Files.writeString(file, text, CREATE, APPEND);
      return "";
    } catch (IOException | SecurityException e) {
      return "Ringway: cannot write to ringway.log.file: " + e + "\n" + text;
    }
  }

  /** Made with the first line, which spares every other process's start. */
  private static final class Descriptor {
    static final PrintStream STDERR =
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
  }
}
