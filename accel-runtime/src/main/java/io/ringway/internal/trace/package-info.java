/**
 * What operators get in place of tcpdump: the packet trace, the capture file and error reports.
 * Nothing here knows a device or makes a native call.
 *
 * <p>A data path asks {@link io.ringway.internal.trace.Tracer#isOn} once for each packet, and does
 * nothing more while that is false. It hands over a message whole, as views of its pieces, so no
 * decoder ever sees a part of one.
 */
@NullMarked
package io.ringway.internal.trace;

import org.jspecify.annotations.NullMarked;
