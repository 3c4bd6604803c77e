package io.ringway.conformance.xdp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.NetworkNamespace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * One end of the cable. Each line of input is a command, the name of a channel, and arguments. The
 * answer is one line: a result, "ok", or the type of the exception.
 */
public final class Host {
  private final Map<String, DatagramChannel> channels = new HashMap<>();
  private final Map<String, MembershipKey> memberships = new HashMap<>();
  private final List<ServerSocket> listeners = new ArrayList<>();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(65_536);

  public static void main(String[] arguments) throws IOException {
    Host host = new Host();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try {
        Object answer = host.obey(line.split(" "));
        System.out.println(answer instanceof String || answer instanceof Integer ? answer : "ok");
      } catch (IOException e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }
  }

  private Object obey(String[] words) throws IOException {
    String name = words[1];
    DatagramChannel channel = channels.get(name);
    return switch (words[0]) {
      case "bind" -> open(name).bind(address(words));
      case "share" ->
          open(name).setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address(words));
      case "connect" -> channel.connect(address(words));
      case "disconnect" -> channel.disconnect();
      case "close" -> close(channel);
      case "join" -> join(name, words);
      case "subscribe" -> subscribe(channel, InetAddress.getByName(words[2]));
      case "alternate" -> alternate(channel, address(words), words[4], number(words[5]));
      case "block" -> memberships.get(name).block(InetAddress.getByName(words[2]));
      case "leave" -> leave(name);
      case "multicast" -> channel.setOption(StandardSocketOptions.IP_MULTICAST_IF, veth());
      case "ttl" ->
          channel.setOption(StandardSocketOptions.IP_MULTICAST_TTL, Integer.valueOf(words[2]));
      case "buffer" ->
          channel
              .setOption(StandardSocketOptions.SO_RCVBUF, number(words[2]))
              .getOption(StandardSocketOptions.SO_RCVBUF);
      case "send" -> send(channel, address(words), number(words[4]), number(words[5]));
      case "flood" -> flood(channel, address(words), number(words[4]));
      case "receive" -> receive(channel, number(words[2]));
      case "drain" -> drain(channel);
      case "cut" -> cut(channel, number(words[2]));
      case "echo" -> echo(channel, words[2].equals("select"));
      case "ping" -> ping(channel, address(words), number(words[4]), number(words[5]));
      case "listen" -> listeners.add(new ServerSocket(number(words[2])));
      case "dial" -> dial(address(words));
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private DatagramChannel open(String name) throws IOException {
    // Linux's usual size, since a tuned host's default would deepen the sockets.
    channels.put(name, DatagramChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 106_496));
    return channels.get(name);
  }

  private Object close(DatagramChannel channel) throws IOException {
    channel.close();
    return channel;
  }

  private Object join(String name, String[] words) throws IOException {
    InetAddress group = InetAddress.getByName(words[2]);
    DatagramChannel channel = channels.get(name);
    return memberships.put(
        name,
        words.length == 3
            ? channel.join(group, veth())
            : channel.join(group, veth(), InetAddress.getByName(words[3])));
  }

  @SuppressWarnings("deprecation") // The way that older programs join.
  private static Object subscribe(DatagramChannel channel, InetAddress group) throws IOException {
    MulticastSocket socket = (MulticastSocket) channel.socket();
    socket.setNetworkInterface(veth());
    socket.joinGroup(group);
    return socket;
  }

  private Object alternate(DatagramChannel channel, InetSocketAddress one, String other, int count)
      throws IOException {
    for (int i = 0; i < count; i++) {
      send(channel, one, 1, 1);
      send(channel, new InetSocketAddress(other, one.getPort()), 1, 1);
    }
    return channel;
  }

  private Object leave(String name) {
    memberships.get(name).drop();
    return memberships.remove(name);
  }

  /** Each datagram's bytes follow from its place in the series. */
  private Object send(DatagramChannel channel, SocketAddress target, int count, int size)
      throws IOException {
    for (int i = 0; i < count; i++) {
      channel.send(payload(i, size), target);
    }
    return channel;
  }

  private Object flood(DatagramChannel channel, SocketAddress target, int count)
      throws IOException {
    for (int i = 0; i < count; i++) {
      channel.send(buffer.clear().limit(64), target);
    }
    return channel;
  }

  /** Returns the size and sender of the last of a series that must come whole and in order. */
  private String receive(DatagramChannel channel, int count) throws IOException {
    InetSocketAddress sender = null;
    for (int i = 0; i < count; i++) {
      sender = (InetSocketAddress) channel.receive(buffer.clear());
      if (!buffer.flip().equals(payload(i, buffer.limit()))) {
        return "datagram " + i + " is wrong";
      }
    }
    return buffer.limit()
        + " from "
        + sender.getAddress().getHostAddress()
        + ":"
        + sender.getPort();
  }

  private int drain(DatagramChannel channel) throws IOException {
    channel.configureBlocking(false);
    int count = 0;
    while (channel.receive(buffer.clear()) != null) {
      count++;
    }
    channel.configureBlocking(true);
    return count;
  }

  private int cut(DatagramChannel channel, int room) throws IOException {
    channel.receive(buffer.clear().limit(room));
    return buffer.position();
  }

  /** Sends each datagram and waits for its echo. A pause first lets the other end fall asleep. */
  private Object ping(DatagramChannel channel, SocketAddress target, int count, int pauseMillis)
      throws IOException {
    for (int i = 0; i < count; i++) {
      LockSupport.parkNanos(pauseMillis * 1_000_000L);
      int size = i * 97 % 1473;
      channel.send(payload(i, size), target);
      if (!target.equals(channel.receive(buffer.clear()))
          || !buffer.flip().equals(payload(i, size))) {
        return "echo " + i + " is wrong";
      }
    }
    return channel;
  }

  private static Thread echo(DatagramChannel channel, boolean select) {
    Thread thread = new Thread(() -> echoUntilClosed(channel, select));
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private static void echoUntilClosed(DatagramChannel channel, boolean select) {
    ByteBuffer datagram = ByteBuffer.allocate(65_536);
    try (Selector selector = Selector.open()) {
      if (select) {
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      }
      while (!select || selector.select(key -> {}) >= 0) {
        SocketAddress sender = channel.receive(datagram.clear());
        if (sender != null) {
          channel.send(datagram.flip(), sender);
        }
      }
    } catch (IOException closed) {
      System.err.println("the echo has ended: " + closed);
    }
  }

  private static Object dial(InetSocketAddress target) throws IOException {
    try (Socket socket = new Socket(target.getAddress(), target.getPort())) {
      return socket;
    }
  }

  private static ByteBuffer payload(int place, int size) {
    ByteBuffer payload = ByteBuffer.allocate(size);
    for (int i = 0; i < size; i++) {
      payload.put(i, (byte) (place * 31 + i));
    }
    return payload;
  }

  private static InetSocketAddress address(String[] words) {
    return new InetSocketAddress(words[2], number(words[3]));
  }

  private static int number(String word) {
    return Integer.parseInt(word);
  }

  private static NetworkInterface veth() throws IOException {
    return NetworkInterface.getByName(NetworkNamespace.VETH);
  }

  /** Gives a child a command, and fails unless it answers "ok". */
  static void tell(Child host, Object... words) throws Exception {
    String answer = ask(host, words);
    if (!answer.equals("ok")) {
      throw new AssertionError(List.of(words) + " gave " + answer + "\n" + host.standardError());
    }
  }

  static String ask(Child host, Object... words) throws Exception {
    return host.ask(String.join(" ", Arrays.stream(words).map(String::valueOf).toList()));
  }
}
