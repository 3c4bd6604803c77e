/**
 * Where each field of a stats segment lies, and how it is encoded. The writer and the parser share
 * it.
 */
@NullMarked
package io.ringway.internal.stats.format;

import org.jspecify.annotations.NullMarked;
