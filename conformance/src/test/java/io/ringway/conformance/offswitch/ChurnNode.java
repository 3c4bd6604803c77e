package io.ringway.conformance.offswitch;

import io.ringway.conformance.kinds.Endpoint;
import io.ringway.conformance.kinds.Kind;
import io.ringway.conformance.kinds.Listener;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import javax.management.ObjectName;

/** Makes or serves one short connection after another, and checks every answer. */
final class ChurnNode implements Commands {
  /** Mostly enough for an upgrade, so that the two ends also come to meet at the first request. */
  private static final int MOST_REQUESTS = 80;

  private final SplittableRandom random = new SplittableRandom(1);
  private volatile boolean calling;
  private Thread caller;

  public static void main(String[] arguments) throws Exception {
    new ChurnNode().serve();
  }

  @Override
  public Object obey(String[] words) throws Exception {
    return switch (words[0]) {
      case "listen" -> listen(Kind.valueOf(words[1]));
      case "call" -> {
        for (int i = Integer.parseInt(words[3]); i > 0; i--) {
          call(Kind.valueOf(words[1]), addressOf(words[2])).close();
        }
        yield "done";
      }
      case "call-and-drop" -> {
        call(Kind.SOCKET, addressOf(words[1]));
        yield "done";
      }
      case "keep-calling" -> keepCalling(Kind.valueOf(words[1]), addressOf(words[2]));
      case "stop-calling" -> {
        calling = false;
        caller.join();
        yield "done";
      }
      case "streams" -> reachableStreams();
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private static SocketAddress addressOf(String port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }

  private static int listen(Kind kind) throws Exception {
    Listener<?> listener = kind.listen(addressOf("0"));
    Commands.spawn(
        () -> {
          while (true) {
            echoInBackground(listener.accept());
          }
        });
    return ((InetSocketAddress) listener.address()).getPort();
  }

  private static void echoInBackground(Endpoint end) {
    Commands.spawn(
        () -> {
          try (end) {
            byte[] request = new byte[4096];
            for (int count; (count = end.read(ByteBuffer.wrap(request))) >= 0; ) {
              end.write(Arrays.copyOf(request, count));
            }
          }
        });
  }

  private String keepCalling(Kind kind, SocketAddress server) {
    calling = true;
    caller =
        Commands.spawn(
            () -> {
              while (calling) {
                call(kind, server).close();
              }
            });
    return "done";
  }

  private Endpoint call(Kind kind, SocketAddress server) throws Exception {
    Endpoint end = kind.connect(server);
    for (int left = random.nextInt(MOST_REQUESTS); left >= 0; left--) {
      byte[] request = new byte[1 + random.nextInt(2 << random.nextInt(11))];
      random.nextBytes(request);
      end.write(request);
      if (!Arrays.equals(end.readFully(request.length), request)) {
        throw new AssertionError("an answer is wrong");
      }
    }
    return end;
  }

  /** Collects the garbage first. */
  private static String reachableStreams() throws Exception {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    return histogram
        .toString()
        .lines()
        .map(line -> line.strip().split(" +", -1))
        .filter(row -> row.length > 3 && row[3].equals("io.ringway.internal.tcp.Stream"))
        .map(row -> row[1])
        .findAny()
        .orElse("0");
  }
}
