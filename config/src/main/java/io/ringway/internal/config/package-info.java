/** The table of settings, from which parsing, validation and the reference page follow. */
@NullMarked
package io.ringway.internal.config;

import org.jspecify.annotations.NullMarked;
