/** Waits that must end, or must not happen at all, whatever the program does meanwhile. */
package io.ringway.conformance.liveness;
