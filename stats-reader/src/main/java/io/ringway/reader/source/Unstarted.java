package io.ringway.reader.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringway.internal.stats.parser.Carried;
import io.ringway.internal.stats.unseen.Survey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Looks at a JVM that has no segment. Ringway makes one with its first socket, so a program whose
 * sockets all pass it by has none.
 */
public final class Unstarted {
  /** It runs wherever Ringway has started, even if the segment is elsewhere or switched off. */
  private static final String SERVICE_THREAD = "ringway-service";

  private Unstarted() {}

  /** Empty unless this is a live JVM in which Ringway has not started. */
  public static Optional<Survey> survey(long pid) {
    Path process = Path.of("/proc", Long.toString(pid));
    try {
      if (!isJvm(process) || hasServiceThread(process)) {
        return Optional.empty();
      }
      Survey survey = Survey.of(process, Carried::nothing, new NativeDiag(process));
      return hasServiceThread(process) ? Optional.empty() : Optional.of(survey);
    } catch (IOException goneOrHidden) {
      return Optional.empty();
    }
  }

  private static boolean isJvm(Path process) throws IOException {
    return Files.readString(process.resolve("maps"), ISO_8859_1).contains("/libjvm.so");
  }

  private static boolean hasServiceThread(Path process) throws IOException {
    try (Stream<Path> threads = Files.list(process.resolve("task"))) {
      return threads.anyMatch(Unstarted::isServiceThread);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static boolean isServiceThread(Path thread) {
    try {
      return Files.readString(thread.resolve("comm"), ISO_8859_1).strip().equals(SERVICE_THREAD);
    } catch (IOException ended) {
      return false;
    }
  }
}
