/** What is measured: servers, clients and the loops that time them, on java.nio alone. */
@NullMarked
package io.ringway.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
