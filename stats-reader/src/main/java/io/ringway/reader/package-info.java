/** The {@code ringway-stats} command. Each subcommand is one class, listed in {@link Main}. */
@NullMarked
package io.ringway.reader;

import org.jspecify.annotations.NullMarked;
