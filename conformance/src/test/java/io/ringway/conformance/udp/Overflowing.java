package io.ringway.conformance.udp;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/**
 * Overflows a channel's kernel queue from a plain socket, does one thing to the channel, and prints
 * how many datagrams it never received. It exits when its input ends.
 */
public final class Overflowing {
  enum Fate {
    DRAINED,
    LEFT_UNREAD,
    CLOSED_UNREAD,
    CLOSED_DRAINED,
    CLOSED_AFTER_LONG_DATAGRAMS_WERE_CUT,
    CONNECTED,
    CONNECTED_BY_ADAPTOR,
    REFUSED_A_CONNECT,
    INTERRUPTED_BEFORE_RECEIVE,
    INTERRUPTED_IN_RECEIVE,
    INTERRUPTED_IN_ADAPTOR,
    ABANDONED,
    ONE_OF_MANY,
    DRAINED_WITH_A_BROKEN_STDERR
  }

  private static final int SENT = 1000;
  private static final int MANY = 100;
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private static DatagramSocket sender;
  private static DatagramChannel channel;
  private static InetSocketAddress address;
  private static long missing;

  private Overflowing() {}

  public static void main(String[] arguments) throws Exception {
    sender = new DatagramSocket(0, LOOPBACK);
    Fate fate = Fate.valueOf(arguments[0]);
    overflow(fate == Fate.CLOSED_AFTER_LONG_DATAGRAMS_WERE_CUT ? 60_000 : 64);
    meet(fate);
    System.out.println(missing);
    System.in.transferTo(OutputStream.nullOutputStream());
  }

  private static void meet(Fate fate) throws Exception {
    switch (fate) {
      case DRAINED -> drain();
      case LEFT_UNREAD -> {}
      case CLOSED_UNREAD -> channel.close();
      case CLOSED_DRAINED, CLOSED_AFTER_LONG_DATAGRAMS_WERE_CUT -> {
        drain();
        channel.close();
        new DatagramSocket(address).close(); // The port is free at once.
      }
      case CONNECTED -> channel.connect(sender.getLocalSocketAddress());
      case CONNECTED_BY_ADAPTOR -> channel.socket().connect(LOOPBACK, sender.getLocalPort());
      case REFUSED_A_CONNECT -> failToConnect();
      case INTERRUPTED_BEFORE_RECEIVE -> {
        Thread.currentThread().interrupt();
        expect(ClosedByInterruptException.class, () -> channel.receive(ByteBuffer.allocate(1)));
        Thread.interrupted();
      }
      case INTERRUPTED_IN_RECEIVE -> interrupt(() -> channel.receive(ByteBuffer.allocate(1)));
      case INTERRUPTED_IN_ADAPTOR ->
          interrupt(
              () -> {
                channel.socket().receive(new DatagramPacket(new byte[1], 1));
                return null;
              });
      case ABANDONED -> abandon();
      case ONE_OF_MANY -> {
        for (int i = 0; i < MANY; i++) {
          channel.close();
          overflow(64);
        }
      }
      case DRAINED_WITH_A_BROKEN_STDERR -> {
        drain();
        breakStandardError();
      }
    }
  }

  private static void overflow(int bytes) throws IOException {
    channel = DatagramChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
    address = (InetSocketAddress) channel.getLocalAddress();
    send(bytes, SENT);
  }

  private static void send(int bytes, int count) throws IOException {
    for (int i = 0; i < count; i++, missing++) {
      sender.send(new DatagramPacket(new byte[bytes], bytes, address));
    }
  }

  private static int drain() throws IOException {
    channel.configureBlocking(false);
    int received = 0;
    while (channel.receive(ByteBuffer.allocate(100)) != null) {
      received++;
    }
    channel.configureBlocking(true);
    missing -= received;
    return received;
  }

  private static void failToConnect() throws Exception {
    // No route leads from an IPv4 address to an IPv6 one.
    var otherFamily =
        new InetSocketAddress(InetAddress.getAllByName("::1")[0], sender.getLocalPort());
    try {
      channel.connect(otherFamily);
      throw new AssertionError("connected");
    } catch (IOException | UnsupportedAddressTypeException expected) {
      require(drain() > 0, "a failed connect keeps the queue");
    }
    channel.connect(sender.getLocalSocketAddress());
    send(64, 3);
    expect(AlreadyConnectedException.class, () -> channel.connect(sender.getLocalSocketAddress()));
    require(drain() == 3, "a second connect keeps the queue");
  }

  private static void interrupt(Callable<?> receive) throws Exception {
    drain();
    var outcome = new FutureTask<>(() -> expect(ClosedByInterruptException.class, receive));
    Thread blocked = new Thread(outcome);
    blocked.start();
    while (!isInNativeCode(blocked)) {
      Thread.sleep(1);
    }
    blocked.interrupt();
    outcome.get();
    require(!channel.isOpen(), "an interrupt closes the channel");
  }

  private static boolean isInNativeCode(Thread thread) {
    StackTraceElement[] stack = thread.getStackTrace();
    return stack.length > 0
        && stack[0].isNativeMethod()
        && stack[0].getClassName().startsWith("sun.nio.ch.");
  }

  private static void abandon() throws Exception {
    channel = null;
    while (isPortTaken()) {
      System.gc();
      Thread.sleep(10);
    }
  }

  private static boolean isPortTaken() throws IOException {
    try {
      new DatagramSocket(address).close();
      return false;
    } catch (BindException taken) {
      return true;
    }
  }

  private static void breakStandardError() {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> Runtime.getRuntime().halt(1));
    System.setErr(
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int unused) {
                throw new IllegalStateException("the logger behind this stream has stopped");
              }
            }));
  }

  private static Exception expect(Class<? extends Exception> type, Callable<?> call) {
    try {
      throw new AssertionError("returned " + call.call());
    } catch (Exception thrown) {
      return type.cast(thrown);
    }
  }

  private static void require(boolean condition, String rule) {
    if (!condition) {
      throw new AssertionError(rule);
    }
  }
}
