package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.HdrHistogram.Histogram;

/**
 * Round trips between two asynchronous channels in the default group. At both ends each completion
 * handler starts the next operation itself.
 */
public final class AsynchronousEcho implements Workload {
  @Override
  public String serve(Shape shape, Path scratch, Gate gate) throws IOException {
    AsynchronousServerSocketChannel listener =
        AsynchronousServerSocketChannel.open().bind(loopback(0));
    Background.start(
        "server",
        () -> {
          AsynchronousSocketChannel channel = listener.accept().get();
          channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
          new Echo(channel, ByteBuffer.allocateDirect(shape.size())).receive();
        });
    return Integer.toString(((InetSocketAddress) listener.getLocalAddress()).getPort());
  }

  @Override
  public Client connect(Shape shape, Path scratch, String port)
      throws IOException, InterruptedException, ExecutionException {
    AsynchronousSocketChannel channel = AsynchronousSocketChannel.open();
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.connect(loopback(Integer.parseInt(port))).get();
    ByteBuffer message = ByteBuffer.allocateDirect(shape.size());
    return load -> new Pinger(channel, message, load).run();
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private enum Operation {
    READ,
    WRITE
  }

  /** One end, which moves whole messages, and waits for one after it has sent one. */
  private abstract static class End implements CompletionHandler<Integer, Operation> {
    private final AsynchronousSocketChannel channel;
    final ByteBuffer message;

    End(AsynchronousSocketChannel channel, ByteBuffer message) {
      this.channel = channel;
      this.message = message;
    }

    abstract void received();

    final void send() {
      channel.write(message.clear(), Operation.WRITE, this);
    }

    final void receive() {
      channel.read(message.clear(), Operation.READ, this);
    }

    @Override
    public final void completed(Integer bytes, Operation operation) {
      if (bytes < 0) {
        failed(new EOFException("the peer closed the connection"), operation);
      } else if (operation == Operation.WRITE) {
        if (message.hasRemaining()) {
          channel.write(message, operation, this);
        } else {
          receive();
        }
      } else if (message.hasRemaining()) {
        channel.read(message, operation, this);
      } else {
        received();
      }
    }
  }

  private static final class Echo extends End {
    Echo(AsynchronousSocketChannel channel, ByteBuffer message) {
      super(channel, message);
    }

    @Override
    void received() {
      send();
    }

    @Override
    public void failed(Throwable cause, Operation operation) {
      System.err.println("A client was lost: " + cause.getMessage());
    }
  }

  /** Lasts for one load. */
  private static final class Pinger extends End {
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final Histogram latency = Result.newHistogram();
    private final Load load;
    private long start;
    private long sentAt;

    Pinger(AsynchronousSocketChannel channel, ByteBuffer message, Load load) {
      super(channel, message);
      this.load = load;
    }

    Result run() throws InterruptedException, ExecutionException {
      start = System.nanoTime();
      sentAt = start;
      send();
      return result.get();
    }

    @Override
    void received() {
      long now = System.nanoTime();
      latency.recordValue(now - sentAt);
      if (now - start < load.nanos()) {
        sentAt = now;
        send();
      } else {
        long count = latency.getTotalCount();
        long bytes = 2 * count * message.capacity();
        result.complete(new Result(count, count, bytes, now - start, 0, latency));
      }
    }

    @Override
    public void failed(Throwable cause, Operation operation) {
      result.completeExceptionally(cause);
    }
  }
}
