/** The run log and the Prometheus endpoint, with real processes and the packaged reader. */
package io.ringway.conformance.runlog;
