/**
 * How a thread waits for a ring: it spins, and then it sleeps. Four words cover the sleep.
 *
 * <p>A <em>watch</em> is a selector's view of one socket. Before it sleeps, the selector
 * <em>arms</em> each watch, which asks to hear of the next readiness. Whoever makes the socket
 * ready then puts it in the selector's <em>ready queue</em>, and rings its <em>doorbell</em> if it
 * sleeps.
 */
@NullMarked
package io.ringway.internal.waiting;

import org.jspecify.annotations.NullMarked;
