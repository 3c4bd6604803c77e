/** One class for each subcommand, and the options that several of them share. */
@NullMarked
package io.ringway.reader.cli;

import org.jspecify.annotations.NullMarked;
