package io.ringway.conformance.differential;

import static io.ringway.conformance.kinds.Endpoint.resultOf;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.kinds.AsyncEnd;
import io.ringway.conformance.kinds.Completion;
import io.ringway.conformance.kinds.Endpoint;
import io.ringway.conformance.kinds.EpollEnd;
import io.ringway.conformance.kinds.SocketEnd;
import java.io.IOException;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.Arrays;
import java.util.concurrent.Future;

/**
 * One end of a connection that uses no provider. Some kinds read on threads of their own, so after
 * each step {@link #settle} waits for whatever the peer's calls have made certain. Without that,
 * not even the JDK would repeat itself.
 */
abstract class KindEnd {
  final Endpoint endpoint;
  KindEnd peer;
  private int sent;
  private int received;
  private boolean outputShut;
  private boolean inputShut;

  private KindEnd(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** With no delay, loopback has delivered whatever a call sent by the time that it returns. */
  static KindEnd of(Endpoint endpoint) throws IOException {
    if (endpoint instanceof SocketEnd end) {
      end.socket().setTcpNoDelay(true);
      return new OfSocket(end);
    } else if (endpoint instanceof AsyncEnd end) {
      end.channel().setOption(StandardSocketOptions.TCP_NODELAY, true);
      return new OfAsync(end);
    }
    return new OfEpoll((EpollEnd) endpoint);
  }

  /** Makes the call, and words what came of it. */
  final String take(Step step) throws Exception {
    try {
      return String.valueOf(callOf(step));
    } catch (IOException | IllegalStateException | UnsupportedOperationException e) {
      return Step.describe(e);
    }
  }

  private Object callOf(Step step) throws Exception {
    switch (step.call()) {
      case WRITE -> {
        endpoint.write(End.pattern(sent, step.argument()));
        sent += step.argument();
      }
      case GATHER -> {
        byte[] bytes = End.pattern(sent, step.argument());
        int half = bytes.length / 2;
        gather(Arrays.copyOf(bytes, half), Arrays.copyOfRange(bytes, half, bytes.length));
        sent += step.argument();
      }
      case READ -> {
        return read(step.argument());
      }
      case AVAILABLE -> {
        return available();
      }
      case SHUTDOWN_OUTPUT -> {
        endpoint.shutdownOutput();
        outputShut = true;
      }
      case SHUTDOWN_INPUT -> {
        shutdownInput();
        inputShut = true;
      }
      case LINGER -> linger(step.argument());
      case BLOCK -> pause(step.argument() == 1);
      case CLOSE -> endpoint.close();
      default -> throw new AssertionError("only a channel can take " + step);
    }
    return "done";
  }

  final boolean isWhollyOpen() {
    return isOpen() && !inputShut && !outputShut;
  }

  /** Whether a reader is sure to come to the end of the stream or to a failure. */
  final boolean endIsDue() {
    return !isOpen() || inputShut || !peer.isOpen() || peer.outputShut;
  }

  final int unread() {
    return peer.sent - received;
  }

  final String got(ByteBuffer buffer) {
    received += buffer.position();
    return "%d bytes with hash %08x".formatted(buffer.position(), buffer.flip().hashCode());
  }

  abstract boolean isOpen();

  abstract void gather(byte[] first, byte[] second) throws Exception;

  abstract String read(int size) throws Exception;

  abstract Object available() throws Exception;

  abstract void shutdownInput() throws Exception;

  abstract void linger(int seconds) throws Exception;

  void pause(boolean paused) throws Exception {}

  /** Returns what has happened by itself, if anything. */
  String settle() throws Exception {
    return "";
  }

  private static final class OfSocket extends KindEnd {
    private final Socket socket;

    OfSocket(SocketEnd end) {
      super(end);
      socket = end.socket();
    }

    @Override
    boolean isOpen() {
      return !socket.isClosed();
    }

    /** A stream cannot gather, and a second write might or might not meet the first one's reset. */
    @Override
    void gather(byte[] first, byte[] second) throws Exception {
      endpoint.write(
          ByteBuffer.allocate(first.length + second.length).put(first).put(second).array());
    }

    /** A stream may be cut anywhere, so this reads on until it has enough or is stopped. */
    @Override
    String read(int size) throws Exception {
      ByteBuffer buffer = ByteBuffer.allocate(size);
      String stop = "enough";
      try {
        while (buffer.hasRemaining() && stop.equals("enough")) {
          if (isOpen()) {
            // JDK 25 may time out before it looks, if the thread is held up for that long.
            boolean due = unread() > buffer.position() || endIsDue();
            socket.setSoTimeout(due ? (int) Await.PATIENCE.toMillis() : 1);
          }
          stop = endpoint.read(buffer) < 0 ? "end of stream" : stop;
        }
      } catch (IOException e) {
        stop = Step.describe(e);
      }
      return got(buffer) + ", then " + stop;
    }

    @Override
    Object available() throws IOException {
      return socket.getInputStream().available();
    }

    @Override
    void shutdownInput() throws IOException {
      socket.shutdownInput();
    }

    @Override
    void linger(int seconds) throws IOException {
      socket.setSoLinger(seconds >= 0, seconds);
    }
  }

  /** A read that finds nothing stays pending, and completes in some later step. */
  private static final class OfAsync extends KindEnd {
    private final AsynchronousSocketChannel channel;
    private ByteBuffer buffer;
    private Future<Integer> pending;

    OfAsync(AsyncEnd end) {
      super(end);
      channel = end.channel();
    }

    @Override
    boolean isOpen() {
      return channel.isOpen();
    }

    @Override
    void gather(byte[] first, byte[] second) throws Exception {
      ByteBuffer[] both = {ByteBuffer.wrap(first), ByteBuffer.wrap(second)};
      while (both[1].hasRemaining()) {
        var write = new Completion<Long>();
        channel.write(both, 0, 2, 0, SECONDS, null, write);
        resultOf(write);
      }
    }

    @Override
    String read(int size) {
      ByteBuffer next = ByteBuffer.allocate(size);
      if (pending != null) {
        return "another is pending";
      }
      pending = channel.read(next);
      buffer = next;
      return "begun";
    }

    @Override
    String settle() throws Exception {
      if (pending == null || !(pending.isDone() || unread() > 0 || endIsDue())) {
        return "";
      }
      String stop = "";
      try {
        int count = resultOf(pending);
        // A stream may be cut anywhere, so this reads on while more is certain to be there.
        while (count > 0 && buffer.hasRemaining() && unread() > buffer.position()) {
          count = endpoint.read(buffer);
        }
        stop = count < 0 ? ", then end of stream" : stop;
      } catch (IOException e) {
        stop = ", then " + Step.describe(e);
      }
      pending = null;
      return "read " + got(buffer) + stop;
    }

    @Override
    Object available() {
      return pending == null ? "no read" : "a pending read";
    }

    @Override
    void shutdownInput() throws IOException {
      channel.shutdownInput();
    }

    @Override
    void linger(int seconds) throws IOException {
      channel.setOption(StandardSocketOptions.SO_LINGER, seconds);
    }
  }

  /** Netty reads whatever comes unless it is paused, and all that is left once the end has come. */
  private static final class OfEpoll extends KindEnd {
    private final EpollEnd end;
    private boolean paused;
    private boolean ended;

    OfEpoll(EpollEnd end) {
      super(end);
      this.end = end;
    }

    @Override
    boolean isOpen() {
      return end.channel().isOpen();
    }

    @Override
    void gather(byte[] first, byte[] second) throws Exception {
      end.channel().write(Unpooled.wrappedBuffer(first)).addListener(unused -> {});
      end.write(second);
    }

    @Override
    String read(int size) {
      return "left to Netty";
    }

    @Override
    Object available() {
      return "open " + isOpen() + ", input shut " + end.channel().isInputShutdown();
    }

    @Override
    void shutdownInput() throws Exception {
      resultOf(end.channel().shutdownInput());
    }

    /** With a positive linger, a shutdown makes Netty deregister the channel, on another thread. */
    @Override
    void linger(int seconds) {
      if (isOpen()) {
        end.channel().config().setOption(ChannelOption.SO_LINGER, Math.min(seconds, 0));
      }
    }

    @Override
    void pause(boolean paused) throws Exception {
      this.paused = paused;
      end.autoRead(!paused);
    }

    @Override
    String settle() throws Exception {
      awaitTasks();
      if (!ended) {
        end.await(() -> end.hasEnded() || (!endIsDue() && (paused || end.delivered() >= unread())));
        awaitTasks();
      }
      ByteBuffer buffer = ByteBuffer.allocate(end.delivered());
      String events = buffer.hasRemaining() && end.read(buffer) > 0 ? "read " + got(buffer) : "";
      if (ended || !end.hasEnded()) {
        return events;
      }
      ended = true;
      try {
        return events + " at end " + end.isAtEnd();
      } catch (IOException e) {
        return events + " " + Step.describe(e);
      }
    }

    /** Netty leaves parts of a close to tasks of its own. */
    private void awaitTasks() throws Exception {
      resultOf(end.channel().eventLoop().submit(() -> {}));
    }
  }
}
