package io.ringway.benchmarks.peers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The processor time in the parts of a round trip. One thread holds both ends of a connection, so
 * no cache line crosses between cores.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first.
public class Parts {
  private final ByteBuffer message = ByteBuffer.allocateDirect(64);
  private final ByteBuffer received = ByteBuffer.allocateDirect(1024);
  private Selector selector;
  private SocketChannel writer;
  private SocketChannel reader;

  @Setup
  public void connect() throws IOException {
    selector = Selector.open();
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      writer = SocketChannel.open(listener.getLocalAddress());
      reader = listener.accept();
    }
    writer.socket().setTcpNoDelay(true);
    reader.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  @Benchmark
  public int writeAndRead() throws IOException {
    writer.write(message.clear());
    return reader.read(received.clear());
  }

  @Benchmark
  public int writeSelectAndRead() throws IOException {
    writer.write(message.clear());
    selector.select();
    for (Iterator<SelectionKey> keys = selector.selectedKeys().iterator(); keys.hasNext(); ) {
      keys.next();
      keys.remove();
    }
    return reader.read(received.clear());
  }

  @TearDown
  public void close() throws IOException {
    selector.close();
    writer.close();
    reader.close();
  }
}
