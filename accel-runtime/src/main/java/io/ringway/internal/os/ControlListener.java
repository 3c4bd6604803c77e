package io.ringway.internal.os;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A non-blocking listener on a Unix name, for one thread at a time. */
public interface ControlListener extends AutoCloseable {
  int fd();

  /** The next connection, or null if none is waiting. */
  @Nullable ControlSocket accept() throws IOException;

  /** Frees the name. A second call does nothing. */
  @Override
  void close();
}
