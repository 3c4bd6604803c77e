package io.ringway.conformance.containers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.kinds.Endpoint;
import io.ringway.conformance.kinds.Kind;
import io.ringway.conformance.kinds.Listener;
import io.ringway.conformance.kinds.SocketEnd;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * The program in a container. It answers each command with a line. The bytes of a message follow
 * from its name, so a reader can tell them from those of any other message.
 */
final class Tenant {
  static final String DONE = "done";

  private static final int DATAGRAM_BYTES = 100;

  private final Map<String, Listener<?>> listeners = new HashMap<>();
  private final List<Endpoint> ends = new ArrayList<>();
  private SocketChannel connecting;
  private DatagramChannel datagrams;

  public static void main(String[] arguments) throws Exception {
    Tenant tenant = new Tenant();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      try {
        System.out.println(tenant.obey(line.split(" ", -1)));
      } catch (IOException e) {
        System.out.println("failed: " + e);
      }
    }
    System.exit(0);
  }

  private String obey(String[] words) throws Exception {
    switch (words[0]) {
      case "listen" -> {
        var everyAddress = new InetSocketAddress(Integer.parseInt(words[2]));
        listeners.put(words[2], Kind.valueOf(words[1]).listen(everyAddress));
      }
      case "accept" -> {
        return keep(listeners.get(words[1]).accept());
      }
      case "connect" -> {
        return keep(Kind.valueOf(words[1]).connect(address(words[2])));
      }
      case "dial" -> {
        List<String> targets = List.of(words).subList(3, words.length);
        return dial(Long.parseLong(words[1]), Integer.parseInt(words[2]), targets);
      }
      case "begin-connect" -> {
        connecting = SocketChannel.open();
        connecting.configureBlocking(false);
        connecting.connect(address(words[1]));
      }
      case "finish-connect" -> {
        return finish(connecting);
      }
      case "write" -> end(words[1]).write(message(words[2], Integer.parseInt(words[3])));
      case "read" -> {
        return check(end(words[1]).readFully(Integer.parseInt(words[3])), words[2]);
      }
      case "pass" -> end(words[2]).write(end(words[1]).readFully(Integer.parseInt(words[3])));
      case "end" -> {
        return end(words[1]).isAtEnd() ? DONE : "there is more";
      }
      case "close" -> end(words[1]).close();
      case "bind" -> datagrams = DatagramChannel.open().bind(address(words[1]));
      case "send" ->
          datagrams.send(ByteBuffer.wrap(message(words[2], DATAGRAM_BYTES)), address(words[1]));
      case "receive" -> {
        ByteBuffer datagram = ByteBuffer.allocate(DATAGRAM_BYTES);
        datagrams.receive(datagram);
        return check(datagram.array(), words[1]);
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return DONE;
  }

  /** Sends the SYNs back to back from a given moment, and from one port unless that is 0. */
  private String dial(long atNanos, int port, List<String> targets) throws IOException {
    List<InetSocketAddress> servers = targets.stream().map(Tenant::address).toList();
    List<SocketChannel> channels = new ArrayList<>();
    while (channels.size() < servers.size()) {
      SocketChannel channel = SocketChannel.open();
      channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).configureBlocking(false);
      channels.add(port == 0 ? channel : channel.bind(new InetSocketAddress(port)));
    }
    while (System.nanoTime() - atNanos < 0) {
      Thread.onSpinWait();
    }
    for (int i = 0; i < channels.size(); i++) {
      channels.get(i).connect(servers.get(i));
    }
    List<String> replies = new ArrayList<>();
    for (SocketChannel channel : channels) {
      replies.add(finish(channel));
    }
    return String.join(",", replies);
  }

  private String finish(SocketChannel channel) throws IOException {
    channel.configureBlocking(true);
    channel.finishConnect();
    return keep(new SocketEnd(channel.socket()));
  }

  private String keep(Endpoint end) throws IOException {
    ends.add(end);
    return (ends.size() - 1) + " " + text(end.local()) + " " + text(end.remote());
  }

  private Endpoint end(String number) {
    return ends.get(Integer.parseInt(number));
  }

  private static String check(byte[] received, String name) {
    int wrong = Arrays.mismatch(received, message(name, received.length));
    return wrong < 0 ? DONE : "byte " + wrong + " is not of " + name;
  }

  private static byte[] message(String name, int count) {
    byte[] bytes = new byte[count];
    new SplittableRandom(name.chars().asLongStream().reduce(0, (sum, c) -> 257 * sum + c))
        .nextBytes(bytes);
    return bytes;
  }

  static InetSocketAddress address(String text) {
    int colon = text.lastIndexOf(':');
    return new InetSocketAddress(
        text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)));
  }

  private static String text(SocketAddress address) {
    InetSocketAddress inet = (InetSocketAddress) address;
    return inet.getAddress().getHostAddress() + ":" + inet.getPort();
  }
}
