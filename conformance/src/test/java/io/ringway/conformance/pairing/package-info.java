/** Sockets of every kind, paired with each other between two JVMs that have only the agent. */
package io.ringway.conformance.pairing;
