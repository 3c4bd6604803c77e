/**
 * The jnr implementations of the interfaces in {@code os}. In ringway.jar this package has a class
 * loader of its own, so no other package may name a class in it.
 */
@NullMarked
package io.ringway.internal.os.jnr;

import org.jspecify.annotations.NullMarked;
