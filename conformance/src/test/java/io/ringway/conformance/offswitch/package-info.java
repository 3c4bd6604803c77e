/** {@code ringway-stats acceleration}: traffic goes to the kernel and back, on every device. */
package io.ringway.conformance.offswitch;
