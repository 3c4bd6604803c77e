package io.ringway.internal.trace;

import org.jspecify.annotations.Nullable;

/** One end of one accelerated connection. Each way has one caller at a time. */
public final class StreamTrace {
  private final Tracer tracer;
  private final Flow flow;
  private final Conversation.@Nullable End captured;
  private boolean sentEnd;
  private boolean receivedEnd;

  StreamTrace(Tracer tracer, Flow flow, Conversation.@Nullable End captured) {
    this.tracer = tracer;
    this.flow = flow;
    this.captured = captured;
  }

  /** The offset counts every earlier byte of that way, the kernel's too. */
  public void data(Way way, long offset, Payload payload) {
    tracer.packet(way, "tcp", flow, "offset=" + offset + " length=" + payload.length(), payload);
    if (captured != null) {
      captured.data(way, payload);
    }
  }

  /** As in TCP, the first end of a way stands. */
  public void end(Way way, boolean reset) {
    if (way == Way.TX ? sentEnd : receivedEnd) {
      return;
    }
    if (way == Way.TX) {
      sentEnd = true;
    } else {
      receivedEnd = true;
    }
    tracer.packet(way, "tcp", flow, reset ? "reset" : "fin", Payload.EMPTY);
    if (captured != null) {
      captured.end(way, reset);
    }
  }

  /** Comes last, whether tracing is on or not. */
  public void close() {
    if (captured != null) {
      captured.leave();
    }
  }
}
