package io.ringway.internal.spi;

/**
 * One connection's try for a link with a process that the device already knows. It runs on the
 * program's own threads, between their reads and writes, and may end in {@link Connection#attach}.
 * Any thread may call it, and nothing here blocks.
 */
public interface Meeting {
  /** Takes the next step, if the peer has taken its own. */
  void look();

  /** Looks a last time. After this the meeting attaches nothing. */
  void end();
}
