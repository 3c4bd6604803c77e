package io.ringway.internal.tcp;

import io.ringway.internal.config.Role;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.trace.Flow;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.trace.Payload;
import io.ringway.internal.trace.StreamTrace;
import io.ringway.internal.trace.Tracer;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Shows the tracer what crosses a stream's link. It sits above the device, where a message is still
 * whole, and is passed by while tracing is off.
 */
final class StreamTap {
  private final Tracer tracer;
  private final Role role;
  private final SocketSlot counters;
  private final InetSocketAddress local;
  private final InetSocketAddress remote;

  /** Published along with the stream's link. */
  private @Nullable StreamTrace trace;

  StreamTap(
      Tracer tracer,
      Role role,
      SocketSlot counters,
      InetSocketAddress local,
      InetSocketAddress remote) {
    this.tracer = tracer;
    this.role = role;
    this.counters = counters;
    this.local = local;
    this.remote = remote;
  }

  void open(Link link) {
    trace = tracer.openStream(new Flow(counters, link.path(), local, remote), role == Role.CLIENT);
  }

  int read(Link link, ByteBuffer target) {
    Payload room = Payload.remainingIn(target);
    int read = link.read(target);
    if (read > 0) {
      long offset =
          counters.get(Counter.RX_KERNEL_BYTES) + counters.get(Counter.RX_ACCELERATED_BYTES);
      trace().data(Heading.RX, offset, room.first(read));
    } else if (read < 0 && read != Link.LEFT) {
      trace().end(Heading.RX, read != Link.ENDED);
    }
    return read;
  }

  int write(Link link, ByteBuffer source) {
    Payload offered = Payload.remainingIn(source);
    return (int) sent(offered, link.write(source), 0);
  }

  /** {@code uncounted} is what the same call has already written. */
  long write(Link link, ByteBuffer[] sources, int offset, int count, long uncounted) {
    Payload offered = Payload.remainingIn(sources, offset, count);
    return sent(offered, link.write(sources, offset, count), uncounted);
  }

  void onOutputEnded() {
    trace().end(Heading.TX, false);
  }

  void close(boolean reset) {
    trace().end(Heading.TX, reset);
    trace().close();
  }

  private long sent(Payload offered, long taken, long uncounted) {
    if (taken > 0) {
      long counted =
          counters.get(Counter.TX_KERNEL_BYTES) + counters.get(Counter.TX_ACCELERATED_BYTES);
      trace().data(Heading.TX, counted + uncounted, offered.first(taken));
    }
    return taken;
  }

  private StreamTrace trace() {
    return Objects.requireNonNull(trace);
  }
}
