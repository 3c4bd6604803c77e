/** What runs before the program's {@code main}: it switches Ringway on, or stands aside. */
@NullMarked
package io.ringway.internal.agent;

import org.jspecify.annotations.NullMarked;
