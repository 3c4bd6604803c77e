/** The processes found in folders of segments, and the failures met in reading them. */
@NullMarked
package io.ringway.reader.source;

import org.jspecify.annotations.NullMarked;
