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
  public void data(Heading heading, long offset, Payload payload) {
    tracer.packet(
        heading, "tcp", flow, "offset=" + offset + " length=" + payload.length(), payload);
    if (captured != null) {
      captured.data(heading, payload);
    }
  }

  /** As in TCP, the first end of a way stands. */
  public void end(Heading heading, boolean reset) {
    if (heading == Heading.TX ? sentEnd : receivedEnd) {
      return;
    }
    if (heading == Heading.TX) {
      sentEnd = true;
    } else {
      receivedEnd = true;
    }
    tracer.packet(heading, "tcp", flow, reset ? "reset" : "fin", Payload.EMPTY);
    if (captured != null) {
      captured.end(heading, reset);
    }
  }

  /** Comes last, whether tracing is on or not. */
  public void close() {
    if (captured != null) {
      captured.leave();
    }
  }
}
