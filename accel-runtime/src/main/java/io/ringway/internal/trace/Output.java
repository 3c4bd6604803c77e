package io.ringway.internal.trace;

/**
 * Where words go. Both methods are called inside reads and writes, so neither may use a channel.
 */
public interface Output {
  void warn(String message);

  void trace(String line);
}
