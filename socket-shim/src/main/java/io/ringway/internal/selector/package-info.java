/**
 * Ringway's selector, which finds ready keys on rings and, through a JDK selector, on the kernel.
 */
@NullMarked
package io.ringway.internal.selector;

import org.jspecify.annotations.NullMarked;
