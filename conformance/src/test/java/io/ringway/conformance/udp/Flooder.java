package io.ringway.conformance.udp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Floods the loopback port in its first line of input from many sockets, until the second line. */
public final class Flooder {
  private static final int SOCKETS = 32;
  private static final int SENDS_BEFORE_READY = 100_000;
  private static final int MAX_SENDS = 100_000_000;

  private static final CountDownLatch READY = new CountDownLatch(SOCKETS);
  private static volatile boolean stopped;

  private Flooder() {}

  public static void main(String[] arguments) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    int port = Integer.parseInt(input.readLine());
    var target = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < SOCKETS; i++) {
      DatagramChannel channel = DatagramChannel.open();
      channel.send(ByteBuffer.allocate(1), target);
      threads.add(new Thread(() -> flood(channel, target)));
    }
    threads.forEach(Thread::start);
    READY.await();
    System.out.println("flooding");
    input.readLine();
    stopped = true;
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("stopped");
    input.readLine();
  }

  private static void flood(DatagramChannel channel, InetSocketAddress target) {
    ByteBuffer datagram = ByteBuffer.allocateDirect(64);
    try (channel) {
      for (int sends = 0; sends < MAX_SENDS && !stopped; sends++) {
        channel.send(datagram.clear(), target);
        if (sends == SENDS_BEFORE_READY) {
          READY.countDown();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
