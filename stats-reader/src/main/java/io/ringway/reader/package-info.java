/**
 * The {@code ringway-stats} command. {@link Main} lists the subcommands of {@code cli}, which hand
 * their work to {@code live}, {@code report} or {@code metrics}. Those three share {@code source}
 * and {@code output}, and do not know each other.
 */
@NullMarked
package io.ringway.reader;

import org.jspecify.annotations.NullMarked;
