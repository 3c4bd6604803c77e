/** Where and how text is written: the terminal, tables, figures, and lines of JSON or CSV. */
@NullMarked
package io.ringway.reader.output;

import org.jspecify.annotations.NullMarked;
