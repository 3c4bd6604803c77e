package io.ringway.internal.waiting;

import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** How one peer or device tells one selector of ready links. Used by the selecting thread alone. */
public interface Doorbell {
  /**
   * A JDK channel that turns readable when the doorbell is rung while armed. Null if the device
   * ends the selector's sleep in another way.
   */
  @Nullable SelectableChannel channel();

  /** Runs the callback of each socket in the ready queue. Makes no system call. */
  void poll();

  /** Prepares for the selector's sleep. Returns false if there is already something to poll. */
  boolean arm();

  void disarm();

  /** Makes the channel unreadable again. */
  void silence();

  /** Whether nothing can ring this doorbell any more. */
  boolean isObsolete();

  void close();
}
