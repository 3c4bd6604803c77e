/** What {@code show} and {@code watch} print: samples of a segment, as tables, JSON or CSV. */
@NullMarked
package io.ringway.reader.live;

import org.jspecify.annotations.NullMarked;
