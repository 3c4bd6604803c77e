package io.ringway.reader.source;

import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.nio.file.Path;

/** Something that ends a command, worded for the user. */
public final class Failure extends Exception {
  private static final long serialVersionUID = 1;

  public Failure(String message) {
    super(message);
  }

  public Failure(Path file, IOException cause) {
    super(file + ": " + Text.cause(cause), cause);
  }
}
