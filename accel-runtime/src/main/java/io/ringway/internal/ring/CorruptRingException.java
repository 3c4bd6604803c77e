package io.ringway.internal.ring;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The other side reported a failure, or left a value that no correct peer would write. */
public final class CorruptRingException extends Exception {
  private static final long serialVersionUID = 1L;

  private final String syndrome;
  private transient @Nullable FailedCompletion completion;

  public CorruptRingException(String field, long value) {
    super("impossible " + field + ": " + value);
    syndrome = "invalid_" + field.toLowerCase(Locale.ROOT).replace(' ', '_');
  }

  /** For an error completion. */
  CorruptRingException(int syndrome) {
    super("the writer reported a failure");
    this.syndrome = CqeDecoder.syndromeName(syndrome);
  }

  public String syndrome() {
    return syndrome;
  }

  /** Null if the bad value lay outside the CQ. */
  public @Nullable FailedCompletion completion() {
    return completion;
  }

  CorruptRingException in(FailedCompletion failed) {
    completion = failed;
    return this;
  }
}
