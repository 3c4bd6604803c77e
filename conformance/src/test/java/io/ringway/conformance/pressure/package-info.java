/** Ringway as a guest: short of descriptors or mappings, or beside a peer that is paused. */
package io.ringway.conformance.pressure;
