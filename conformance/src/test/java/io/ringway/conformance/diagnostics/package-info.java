/** Error reports, the packet trace and the capture, with real processes and real faults. */
package io.ringway.conformance.diagnostics;
