package io.ringway.internal.tcp;

import io.ringway.internal.spi.Link;
import java.io.IOException;
import java.util.function.ToLongFunction;

/** Counts a stream's input that has arrived, on either path. Any thread may ask. */
final class UnreadBytes {
  private UnreadBytes() {}

  /** What reads would return without waiting. */
  static int available(Stream stream, Inbound inbound, KernelSocket kernel) throws IOException {
    if (inbound.isShut() || inbound.hasSeenReset()) {
      return 0;
    }
    long available;
    // First, since another thread may follow the sender to the kernel meanwhile.
    boolean kernelFollows = ask(stream, link -> link.hasSenderLeft() ? 1 : 0, 0) == 1;
    if (inbound.isOnLink()) {
      available = onLink(stream) + (kernelFollows ? kernel.available() : 0);
    } else {
      // Bytes on the link count only once all the kernel's are here: some may be on their way.
      int inKernel = kernel.available();
      long left = ask(stream, inbound::kernelBytesLeft, -1);
      available = inKernel + (left >= 0 && left <= inKernel ? onLink(stream) : 0);
    }
    return (int) Math.min(available, Integer.MAX_VALUE);
  }

  static long onLink(Stream stream) {
    return ask(stream, Link::unreadBytes, 0);
  }

  /** The kernel bytes that a sender who has switched wrote first. This needs no open socket. */
  static long aheadOfLink(Stream stream, Inbound inbound) {
    return Math.max(0, ask(stream, inbound::kernelBytesLeft, 0));
  }

  private static long ask(Stream stream, ToLongFunction<Link> question, long answerWithoutLink) {
    Link held = stream.retainLink();
    if (held == null) {
      return answerWithoutLink;
    }
    try {
      return question.applyAsLong(held);
    } finally {
      held.release();
    }
  }
}
