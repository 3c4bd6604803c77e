package io.ringway.internal.transport;

import java.nio.channels.SelectableChannel;

/** How one peer or device tells one selector of ready links. Used by the selecting thread alone. */
public interface Doorbell {
  /** A JDK channel that turns readable when the bell is rung while armed. */
  SelectableChannel channel();

  /** Runs the callback of each alarm that has gone off. Makes no system call. */
  void poll();

  /** Prepares for the selector's sleep. Returns false if there is already something to poll. */
  boolean arm();

  void disarm();

  /** Makes the channel unreadable again. */
  void silence();

  /** Whether nothing can ring this bell any more. */
  boolean isObsolete();

  void close();
}
