package io.ringway.conformance.offswitch;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.kinds.Endpoint;
import io.ringway.conformance.kinds.Kind;
import io.ringway.conformance.kinds.Listener;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import jdk.net.ExtendedSocketOptions;

/**
 * Writes and reads without a break on each of its connections, and checks every byte against its
 * offset. A connection is known by its number, from 0.
 */
final class StreamNode implements Commands {
  /** A {@link SelectorEnd}, beside the names of {@link Kind}. */
  static final String SELECTOR = "SELECTOR";

  /** A {@link SelectorEnd} whose kernel probes the peer after each second of silence. */
  static final String KEEP_ALIVE = "KEEP_ALIVE";

  /** The name of each thread that reads. */
  static final String READER = "reader";

  private static final int LONGEST_WRITE_BITS = 17;

  private final List<Flow> flows = new ArrayList<>();
  private Listener<?> listener;

  public static void main(String[] arguments) throws Exception {
    new StreamNode().serve();
  }

  @Override
  public Object obey(String[] words) throws Exception {
    return switch (words[0]) {
      case "listen" -> {
        listener = listen(words[1], new InetSocketAddress(words[2], 0));
        yield ((InetSocketAddress) listener.address()).getPort();
      }
      case "connect" ->
          start(connect(words[1], new InetSocketAddress(words[2], Integer.parseInt(words[3]))));
      case "accept" -> start(listener.accept());
      default -> flows.get(Integer.parseInt(words[1])).obey(words[0]);
    };
  }

  private static Listener<?> listen(String kind, SocketAddress address) throws Exception {
    if (!kind.equals(SELECTOR)) {
      return Kind.valueOf(kind).listen(address);
    }
    ServerSocketChannel server = ServerSocketChannel.open().bind(address);
    return new Listener<>(server.getLocalAddress(), () -> new SelectorEnd(server.accept()), server);
  }

  private static Endpoint connect(String kind, SocketAddress address) throws Exception {
    return switch (kind) {
      case SELECTOR -> new SelectorEnd(SocketChannel.open(address));
      case KEEP_ALIVE ->
          new SelectorEnd(
              SocketChannel.open(address)
                  .setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 1)
                  .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 1)
                  .setOption(StandardSocketOptions.SO_KEEPALIVE, true));
      default -> Kind.valueOf(kind).connect(address);
    };
  }

  private int start(Endpoint end) {
    Flow flow = new Flow(end);
    flows.add(flow);
    Commands.spawn(flow::write);
    Commands.spawn(flow::read);
    return flows.size() - 1;
  }

  private static byte byteAt(long offset) {
    return (byte) ((offset * 0x9E37_79B9_7F4A_7C15L) >>> 56);
  }

  private enum Pace {
    /** Leaves the processor to others now and then. */
    STEADY,
    FLAT_OUT,
    IDLE,
    ENDING
  }

  private static final class Flow {
    private final Endpoint end;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong received = new AtomicLong();
    private volatile Pace pace = Pace.STEADY;
    private volatile boolean reading = true;
    private volatile String outputEnd;
    private volatile String inputEnd;

    Flow(Endpoint end) {
      this.end = end;
    }

    Object obey(String command) throws Exception {
      switch (command) {
        case "stall" -> reading = false;
        case "read" -> reading = true;
        case "sent" -> {
          return sent.get();
        }
        case "received" -> {
          return received.get();
        }
        case "output" -> {
          Await.until("the output ends", () -> outputEnd != null);
          return outputEnd;
        }
        case "input" -> {
          Await.until("the input ends", () -> inputEnd != null);
          return inputEnd;
        }
        default -> pace = Pace.valueOf(command);
      }
      return "done";
    }

    void write() throws Exception {
      SplittableRandom random = new SplittableRandom(1);
      try {
        for (Pace now = pace; now != Pace.ENDING; now = pace) {
          if (now != Pace.IDLE) {
            write(1 + random.nextInt(2 << random.nextInt(LONGEST_WRITE_BITS)));
          }
          if (now == Pace.IDLE || (now == Pace.STEADY && random.nextInt(8) == 0)) {
            Thread.sleep(1);
          }
        }
        end.shutdownOutput();
        outputEnd = "ended at " + sent;
      } catch (IOException e) {
        outputEnd = "failed with " + e;
      }
    }

    private void write(int count) throws Exception {
      byte[] bytes = new byte[count];
      long offset = sent.get();
      for (int i = 0; i < count; i++) {
        bytes[i] = byteAt(offset + i);
      }
      end.write(bytes);
      sent.addAndGet(count);
    }

    void read() throws Exception {
      Thread.currentThread().setName(READER);
      ByteBuffer buffer = ByteBuffer.allocate(50_000);
      try {
        while (end.read(buffer.clear()) >= 0) {
          long offset = received.get();
          for (int i = 0; i < buffer.position(); i++) {
            if (buffer.get(i) != byteAt(offset + i)) {
              throw new AssertionError("byte " + (offset + i) + " is wrong");
            }
          }
          received.addAndGet(buffer.position());
          while (!reading) {
            Thread.sleep(1);
          }
        }
        inputEnd = "ended at " + received;
      } catch (IOException e) {
        inputEnd = "failed with " + e;
      }
    }
  }
}
