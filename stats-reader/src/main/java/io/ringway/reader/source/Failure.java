package io.ringway.reader.source;

import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that ends a command, worded for the user. */
public final class Failure extends Exception {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Path file;

  public Failure(String message) {
    super(message);
    file = null;
  }

  public Failure(Path file, IOException cause) {
    super(file + ": " + Text.cause(cause), cause);
    this.file = file;
  }

  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }
}
