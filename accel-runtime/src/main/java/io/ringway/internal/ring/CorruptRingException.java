package io.ringway.internal.ring;

/** The other side left a value in the ring that no correct peer would write. */
public final class CorruptRingException extends Exception {
  private static final long serialVersionUID = 1L;

  public CorruptRingException(String field, long value) {
    super("impossible " + field + ": " + value);
  }
}
