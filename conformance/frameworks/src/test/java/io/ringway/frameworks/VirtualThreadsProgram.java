package io.ringway.frameworks;

import io.ringway.conformance.harness.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** With no argument, echoes on a virtual thread per connection. Given its port, calls it. */
final class VirtualThreadsProgram {
  static final int CONNECTIONS = 10_000;

  private static final InetAddress HOST = InetAddress.getLoopbackAddress();
  private static final int MESSAGE_BYTES = 48;

  private final List<SocketChannel> channels = new ArrayList<>();
  private final List<Thread> readers = new ArrayList<>();
  private long messagesSent;

  public static void main(String[] arguments) {
    VirtualThreadsProgram program = new VirtualThreadsProgram();
    Commands.runAndExit(
        () ->
            arguments.length == 0
                ? program.server()
                : program.client(Integer.parseInt(arguments[0])));
  }

  private Commands.Handler server() throws IOException {
    ServerSocketChannel listener =
        ServerSocketChannel.open().bind(new InetSocketAddress(HOST, 0), CONNECTIONS);
    System.out.println(listener.socket().getLocalPort());
    return command -> command.equals("accept") ? acceptAll(listener) : awaitAllParked();
  }

  private int acceptAll(ServerSocketChannel listener) throws Exception {
    while (readers.size() < CONNECTIONS) {
      SocketChannel channel = listener.accept();
      readers.add(startVirtual(() -> echo(channel)));
    }
    return readers.size();
  }

  /** Returns once every reader waits, and the carrier has shown that it is free for other work. */
  private int awaitAllParked() throws Exception {
    Await.until(
        "every reader is parked",
        () -> readers.stream().allMatch(reader -> reader.getState() == Thread.State.WAITING));
    CountDownLatch ran = new CountDownLatch(1);
    startVirtual(ran::countDown);
    Await.until("the carrier runs another thread", () -> ran.getCount() == 0);
    return readers.size();
  }

  private static void echo(SocketChannel channel) {
    ByteBuffer buffer = ByteBuffer.allocate(MESSAGE_BYTES);
    try (channel) {
      while (channel.read(buffer.clear()) >= 0) {
        channel.write(buffer.flip());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Commands.Handler client(int port) throws IOException {
    while (channels.size() < CONNECTIONS) {
      channels.add(SocketChannel.open(new InetSocketAddress(HOST, port)));
    }
    return command -> wakeAll();
  }

  private long wakeAll() throws IOException {
    long number = messagesSent;
    for (SocketChannel channel : channels) {
      channel.write(ByteBuffer.wrap(Payloads.make(messagesSent++, MESSAGE_BYTES)));
    }
    for (SocketChannel channel : channels) {
      byte[] reply = channel.socket().getInputStream().readNBytes(MESSAGE_BYTES);
      Payloads.check(number++, MESSAGE_BYTES, reply);
    }
    return (long) CONNECTIONS * MESSAGE_BYTES;
  }

  /** By reflection, since this code is compiled for release 17. */
  private static Thread startVirtual(Runnable task) throws ReflectiveOperationException {
    return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
  }
}
