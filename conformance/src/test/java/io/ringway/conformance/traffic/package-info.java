/** Checked traffic between two processes, across the switch from the kernel to rings. */
package io.ringway.conformance.traffic;
