/** What Ringway needs of Linux and of the JDK's insides. No other package makes a native call. */
@NullMarked
package io.ringway.internal.os;

import org.jspecify.annotations.NullMarked;
