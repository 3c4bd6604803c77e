/** What an operator sees of real processes: the stats reader, the exit report and settings. */
package io.ringway.conformance.operations;
