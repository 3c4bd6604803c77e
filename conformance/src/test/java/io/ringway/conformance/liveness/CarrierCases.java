package io.ringway.conformance.liveness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.RingPair;
import io.ringway.internal.stats.Counter;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs in a child with one carrier. Each wait is ended by another virtual thread. */
class CarrierCases {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  @Test
  void aChannelsRead() throws Exception {
    try (RingPair pair = RingPair.open()) {
      Virtual read = Virtual.parkedIn(() -> pair.near().read(ByteBuffer.allocate(9)));
      Virtual.start(() -> pair.far().write(ByteBuffer.allocate(3))).result();
      assertThat(read.result()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDatagramChannelsReceive(boolean onRing) throws Exception {
    try (Flow flow = Flow.open(onRing)) {
      Virtual receive = Virtual.parkedIn(() -> flow.receiver.receive(ByteBuffer.allocate(9)));
      Virtual.start(flow::send).result();
      assertThat(receive.result()).isEqualTo(flow.sender.getLocalAddress());

      receive = Virtual.parkedIn(() -> flow.receiver.receive(ByteBuffer.allocate(9)));
      Virtual.close(flow.receiver);
      assertThatThrownBy(receive::result).isInstanceOf(AsynchronousCloseException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyReceivesThatAPlatformThreadEnds(boolean onRing) throws Exception {
    try (Flow flow = Flow.open(onRing)) {
      List<Virtual> receives = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        receives.add(Virtual.parkedIn(() -> flow.receiver.receive(ByteBuffer.allocate(9))));
      }
      flow.receiver.close();
      for (Virtual receive : receives) {
        assertThatThrownBy(receive::result).isInstanceOf(ClosedChannelException.class);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDatagramAdaptorsReceive(boolean onRing) throws Exception {
    try (Flow flow = Flow.open(onRing)) {
      Callable<Integer> call =
          () -> {
            DatagramPacket packet = new DatagramPacket(new byte[9], 9);
            flow.receiver.socket().receive(packet);
            return packet.getLength();
          };
      Virtual receive = Virtual.parkedIn(call);
      Virtual.start(flow::send).result();
      assertThat(receive.result()).isEqualTo(1);

      flow.receiver.socket().setSoTimeout(20);
      assertThatThrownBy(Virtual.start(call)::result).isInstanceOf(SocketTimeoutException.class);

      flow.receiver.socket().setSoTimeout(0);
      receive = Virtual.parkedIn(call);
      Virtual.interrupt(receive);
      assertThatThrownBy(receive::result).isInstanceOf(ClosedByInterruptException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSocketsAcceptReadAndWrite(boolean onRings) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, ANY_PORT.getAddress());
        Socket near = new Socket()) {
      Virtual accept = Virtual.parkedIn(listener::accept);
      near.connect(listener.getLocalSocketAddress());
      try (Socket far = (Socket) accept.result()) {
        if (onRings) {
          awaitRings(near, far);
        }
        Virtual read = Virtual.parkedIn(() -> near.getInputStream().read());
        Virtual.start(() -> write(far, new byte[] {7})).result();
        assertThat(read.result()).isEqualTo(7);

        int moreThanFits = 16 << 20;
        Virtual write = Virtual.parkedIn(() -> write(near, new byte[moreThanFits]));
        assertThat(
                Virtual.start(() -> far.getInputStream().readNBytes(moreThanFits).length).result())
            .isEqualTo(write.result());

        read = Virtual.parkedIn(() -> near.getInputStream().read());
        Virtual.close(near);
        assertThatThrownBy(read::result)
            .isInstanceOf(SocketException.class)
            .hasMessage("Socket closed");
        assertThat(far.getInputStream().read()).isEqualTo(-1);
      }
    }
  }

  private static int write(Socket socket, byte[] bytes) throws Exception {
    socket.getOutputStream().write(bytes);
    return bytes.length;
  }

  private static void awaitRings(Socket near, Socket far) throws Exception {
    Await.until(
        "both directions are on rings",
        () -> {
          long before = accelerated();
          write(near, new byte[1]);
          write(far, new byte[1]);
          assertThat(far.getInputStream().read() + near.getInputStream().read()).isZero();
          return accelerated() == before + 2;
        });
  }

  private static long accelerated() throws Exception {
    return ProcessStats.own().read().total(Counter.RX_ACCELERATED_BYTES);
  }

  private record Flow(DatagramChannel sender, DatagramChannel receiver) implements AutoCloseable {
    static Flow open(boolean onRing) throws Exception {
      Flow flow =
          new Flow(DatagramChannel.open().bind(ANY_PORT), DatagramChannel.open().bind(ANY_PORT));
      long before = accelerated();
      Await.until(
          "the flow is on a ring",
          () -> {
            flow.send();
            flow.receiver.receive(ByteBuffer.allocate(1));
            return !onRing || accelerated() > before;
          });
      return flow;
    }

    int send() throws Exception {
      return sender.send(ByteBuffer.allocate(1), receiver.getLocalAddress());
    }

    @Override
    public void close() throws IOException {
      sender.close();
      receiver.close();
    }
  }

  /** By reflection, since this code is compiled for release 17. */
  private record Virtual(Thread thread, FutureTask<?> task) {
    static Virtual start(Callable<?> call) throws Exception {
      FutureTask<?> task = new FutureTask<>(call);
      return new Virtual(
          (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task),
          task);
    }

    static Virtual parkedIn(Callable<?> call) throws Exception {
      Virtual started = start(call);
      Await.until(
          "the thread parks",
          () ->
              started.thread.getState() == Thread.State.WAITING
                  || started.thread.getState() == Thread.State.TIMED_WAITING);
      assertThat(start(() -> "free").result()).as("the carrier").isEqualTo("free");
      return started;
    }

    static void close(Closeable resource) throws Exception {
      start(
              () -> {
                resource.close();
                return null;
              })
          .result();
    }

    static void interrupt(Virtual other) throws Exception {
      start(
              () -> {
                other.thread.interrupt();
                return null;
              })
          .result();
    }

    Object result() throws Exception {
      try {
        return task.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof Exception cause ? cause : e;
      }
    }
  }
}
