/**
 * What every test of the packaged jars needs: child JVMs ({@link
 * io.ringway.conformance.harness.Jvm}), private networks and a view of a process's stats.
 *
 * <p>Ringway reads its settings once per JVM, so each combination of them is a child process. The
 * JVM that runs the tests never loads Ringway.
 */
package io.ringway.conformance.harness;
