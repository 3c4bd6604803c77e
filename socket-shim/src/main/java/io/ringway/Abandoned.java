package io.ringway;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;

/** Cleans up after sockets that a program drops unclosed. Its thread starts on first use. */
final class Abandoned {
  private static final Cleaner CLEANER = Cleaner.create();

  private Abandoned() {}

  /** Closes {@code resource}, which must not refer to {@code owner}, once that is unreachable. */
  static void closeAfter(Object owner, Closeable resource) {
    CLEANER.register(
        owner,
        () -> {
          try {
            resource.close();
          } catch (IOException ignored) {
            // Nobody is left to tell.
          }
        });
  }
}
