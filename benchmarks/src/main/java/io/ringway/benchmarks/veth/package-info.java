/** The AF_XDP device against the kernel, between two network namespaces made for the run. */
@NullMarked
package io.ringway.benchmarks.veth;

import org.jspecify.annotations.NullMarked;
