/** Puts the runtime together, once per process, and takes it down at exit. */
@NullMarked
package io.ringway.internal.boot;

import org.jspecify.annotations.NullMarked;
