/** The bindings for UCX. */
@NullMarked
package io.ringway.internal.os.jnr.ucx;

import org.jspecify.annotations.NullMarked;
