package io.ringway.conformance.pairing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.kinds.Endpoint;
import io.ringway.conformance.kinds.Kind;
import io.ringway.conformance.kinds.Listener;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Holds one connection at a time, and answers each command with a line. Bytes follow from their
 * count, so a reader can check them.
 */
final class Partner {
  private Listener<?> listener;
  private Endpoint end;
  private FutureTask<Boolean> awaitedEnd;

  public static void main(String[] arguments) throws Exception {
    Partner partner = new Partner();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      try {
        System.out.println(partner.obey(line.split(" ", -1)));
      } catch (IOException e) {
        System.out.println("failed: " + e);
      }
    }
  }

  private Object obey(String[] words) throws Exception {
    switch (words[0]) {
      case "listen" -> {
        listener = Kind.valueOf(words[1]).listen();
        return portOf(listener.address());
      }
      case "connect" -> {
        var address =
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(words[2]));
        end = Kind.valueOf(words[1]).connect(address);
        return portOf(end.local());
      }
      case "accept" -> {
        end = listener.accept();
        listener.close();
      }
      case "write" -> end.write(Endpoint.randomBytes(Integer.parseInt(words[1])));
      case "read" -> {
        int count = Integer.parseInt(words[1]);
        int wrong = Arrays.mismatch(end.readFully(count), Endpoint.randomBytes(count));
        return wrong < 0 ? "done" : "byte " + wrong + " is wrong";
      }
      case "shutdown" -> end.shutdownOutput();
      case "end" -> {
        return end.isAtEnd() ? "done" : "there is more";
      }
      case "await" -> {
        awaitedEnd = new FutureTask<>(end::isAtEnd);
        new Thread(awaitedEnd).start();
      }
      case "join" -> {
        try {
          return awaitedEnd.get() ? "done" : "there is more";
        } catch (ExecutionException e) {
          return "failed: " + e.getCause();
        }
      }
      case "close" -> end.close();
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "done";
  }

  private static int portOf(SocketAddress address) {
    return ((InetSocketAddress) address).getPort();
  }
}
