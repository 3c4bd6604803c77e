package io.ringway.conformance.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Arenas;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** An NIO program that obeys each line of its input, and answers with one. */
public final class Talker {
  static final String OK = "ok";

  private final List<SocketChannel> channels = new ArrayList<>();
  private ServerSocketChannel listener;
  private DatagramChannel datagrams;

  private Talker() {}

  public static void main(String[] arguments) throws IOException {
    Talker talker = new Talker();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try {
        Object answer = talker.obey(line.split(" "));
        System.out.println(answer instanceof Number ? answer : OK);
      } catch (IOException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  /** What "write" and "send" send for a size. */
  static byte[] message(int size) {
    byte[] bytes = new byte[size];
    new SplittableRandom(size).nextBytes(bytes);
    return bytes;
  }

  private Object obey(String[] words) throws IOException {
    return switch (words[0]) {
      case "listen" -> {
        listener = ServerSocketChannel.open().bind(new InetSocketAddress(words[1], 0));
        yield listener.socket().getLocalPort();
      }
      case "accept" -> channels.add(listener.accept());
      case "connect" -> {
        channels.add(SocketChannel.open(address(words)));
        yield channels.get(channels.size() - 1).socket().getLocalPort();
      }
      case "write" -> channel(words).write(inPieces(message(Integer.parseInt(words[2]))));
      case "say" -> channel(words).write(ByteBuffer.wrap(HexFormat.of().parseHex(words[2])));
      case "read" -> read(channel(words), Integer.parseInt(words[2]));
      case "close" -> {
        channel(words).close();
        yield OK;
      }
      case "divert" -> {
        System.setErr(new PrintStream(Channels.newOutputStream(channel(words)), true, UTF_8));
        yield OK;
      }
      case "bind" -> {
        datagrams = DatagramChannel.open().bind(address(words));
        yield datagrams.socket().getLocalPort();
      }
      case "send" ->
          datagrams.send(ByteBuffer.wrap(message(Integer.parseInt(words[3]))), address(words));
      case "receive" -> {
        ByteBuffer room = ByteBuffer.allocate(Integer.parseInt(words[1]));
        datagrams.receive(room);
        yield room.position();
      }
      case "scribble" -> scribble(Integer.parseInt(words[1]), HexFormat.of().parseHex(words[2]));
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private SocketChannel channel(String[] words) {
    return channels.get(Integer.parseInt(words[1]));
  }

  private static InetSocketAddress address(String[] words) {
    return new InetSocketAddress(words[1], Integer.parseInt(words[2]));
  }

  /** A heap buffer that does not start at zero, an empty one, and a direct one. */
  private static ByteBuffer[] inPieces(byte[] bytes) {
    int head = Math.min(7, bytes.length);
    int tail = bytes.length - head;
    return new ByteBuffer[] {
      ByteBuffer.allocate(3 + head).put(3, bytes, 0, head).position(3),
      ByteBuffer.allocate(0),
      ByteBuffer.allocateDirect(tail).put(0, bytes, head, tail)
    };
  }

  /** Scatters until it has that many bytes or the stream ends, and returns how many came. */
  private static int read(SocketChannel channel, int bytes) throws IOException {
    ByteBuffer[] room = {ByteBuffer.allocate(0), ByteBuffer.allocate(5 + bytes).position(5)};
    while (room[1].hasRemaining()) {
      if (channel.read(room) < 0) {
        break;
      }
    }
    return bytes - room[1].remaining();
  }

  /**
   * Overwrites the same place in the ring of each lane that this process maps, as a stray pointer
   * would.
   */
  private static String scribble(int offset, byte[] bytes) throws IOException {
    try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "rw")) {
      for (Arenas.LinkMemory link : Arenas.own().links()) {
        for (long extent : link.extents()) {
          memory.seek(extent + offset);
          memory.write(bytes);
        }
      }
    }
    return OK;
  }
}
