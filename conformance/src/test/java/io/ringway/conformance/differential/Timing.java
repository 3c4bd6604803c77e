package io.ringway.conformance.differential;

/** How the steps after the request for an upgrade are timed. */
enum Timing {
  /** They wait for the rings, so the switch lands exactly there. */
  SETTLED,
  /** They go on slowly, so the switch lands in or between any of them. */
  RACING,
  /** The ends know each other, and the steps drive their meeting and their switches. */
  MEETING
}
