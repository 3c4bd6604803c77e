/** What {@code report} prints: a finished run, as text, JSON or a web page. */
@NullMarked
package io.ringway.reader.report;

import org.jspecify.annotations.NullMarked;
