/** All that reaches into the JDK, or depends on its release. */
@NullMarked
package io.ringway.internal.jdk;

import org.jspecify.annotations.NullMarked;
