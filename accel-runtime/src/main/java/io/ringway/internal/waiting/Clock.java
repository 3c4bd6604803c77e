package io.ringway.internal.waiting;

/** The monotonic time. A test gives a clock of its own, and so never has to sleep. */
public interface Clock {
  /** Not a method reference, since linking one would delay a program's first connect. */
  Clock SYSTEM =
      new Clock() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }
      };

  long nanos();
}
