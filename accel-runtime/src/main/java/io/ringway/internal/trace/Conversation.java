package io.ringway.internal.trace;

import static io.ringway.internal.trace.IpPackets.ACK;
import static io.ringway.internal.trace.IpPackets.FIN;
import static io.ringway.internal.trace.IpPackets.PSH;
import static io.ringway.internal.trace.IpPackets.RST;
import static io.ringway.internal.trace.IpPackets.SYN;

import java.net.InetSocketAddress;
import java.util.List;

/**
 * The TCP segments that one connection's accelerated bytes would have made. If both ends are in
 * this process, each byte is reported twice, and the first report is the one written.
 */
final class Conversation {
  private static final int CLIENT = 0;
  private static final int SERVER = 1;
  private static final byte[] NO_BYTES = new byte[0];

  private final Capture capture;
  private final PcapFile file;
  private final List<InetSocketAddress> ends;
  private final int firstSequence;

  // By side, and guarded by the capture.
  private final boolean[] joined = new boolean[2];
  private final long[] written = new long[2];
  private final boolean[] ended = new boolean[2];
  private int members;
  private boolean begun;

  Conversation(Capture capture, PcapFile file, List<InetSocketAddress> ends, int firstSequence) {
    this.capture = capture;
    this.file = file;
    this.ends = ends;
    this.firstSequence = firstSequence;
  }

  boolean hasSeen(boolean client) {
    return joined[client ? CLIENT : SERVER];
  }

  End join(boolean client) {
    int side = client ? CLIENT : SERVER;
    joined[side] = true;
    members++;
    return new End(side);
  }

  /** What one socket sees of the conversation. */
  final class End {
    private final int side;
    private final long[] seen = new long[2];

    private End(int side) {
      this.side = side;
    }

    void data(Heading heading, Payload payload) {
      int sender = senderOf(heading);
      synchronized (capture) {
        long start = seen[sender];
        seen[sender] += payload.length();
        while (written[sender] < seen[sender] && file.isOpen()) {
          int length = (int) Math.min(seen[sender] - written[sender], IpPackets.MAX_SEGMENT_BYTES);
          send(sender, PSH | ACK, payload.copy(written[sender] - start, length));
          written[sender] += length;
        }
      }
    }

    void end(Heading heading, boolean reset) {
      int sender = senderOf(heading);
      synchronized (capture) {
        if (!ended[sender]) {
          send(sender, (reset ? RST : FIN) | ACK, NO_BYTES);
          ended[sender] = true;
        }
      }
    }

    void leave() {
      synchronized (capture) {
        if (--members == 0) {
          capture.forget(ends, Conversation.this);
        }
      }
    }

    private int senderOf(Heading heading) {
      return heading == Heading.TX ? side : 1 - side;
    }

    private void send(int sender, int flags, byte[] bytes) {
      if (!begun) {
        // Dissectors learn from a handshake who the server is, and that addresses were reused.
        begun = true;
        write(CLIENT, firstSequence, 0, SYN, NO_BYTES);
        write(SERVER, firstSequence, firstSequence + 1, SYN | ACK, NO_BYTES);
        write(CLIENT, firstSequence + 1, firstSequence + 1, ACK, NO_BYTES);
      }
      write(sender, nextSequence(sender), nextSequence(1 - sender), flags, bytes);
    }

    private int nextSequence(int sender) {
      return (int) (firstSequence + 1L + written[sender] + (ended[sender] ? 1 : 0));
    }

    private void write(int sender, int sequence, int acknowledged, int flags, byte[] bytes) {
      file.write(
          sender == side ? Heading.TX : Heading.RX,
          IpPackets.tcp(
              ends.get(sender), ends.get(1 - sender), sequence, acknowledged, flags, bytes));
    }
  }
}
