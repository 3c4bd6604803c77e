package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The time from launching a JVM, with this JVM's options, to its first connection. */
public class StartUp extends SocketWorkload {
  private static final int READY = 6;

  /** The time to the main method of a program that opens no socket. */
  public static final class WithoutSocket extends StartUp {
    @Override
    Class<?> program() {
      return NoSocket.class;
    }
  }

  Class<?> program() {
    return FirstConnect.class;
  }

  @Override
  public Client connect(Shape shape, Endpoint server) {
    List<String> command = Worker.sameJava();
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            program().getName(),
            Integer.toString(server.port())));
    ProcessBuilder launcher =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    return load -> {
      Histogram latency = Result.newHistogram();
      long start = System.nanoTime();
      do {
        latency.recordValue(launch(launcher));
      } while (System.nanoTime() - start < load.nanos());
      long count = latency.getTotalCount();
      return new Result(count, count, 0, System.nanoTime() - start, 0, latency);
    };
  }

  private static long launch(ProcessBuilder launcher) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process jvm = launcher.start();
    try (InputStream output = jvm.getInputStream()) {
      int next;
      do {
        next = output.read();
      } while (next != READY && next >= 0);
      long nanos = System.nanoTime() - start;
      if (jvm.waitFor() != 0 || next != READY) {
        throw new IOException("the launched JVM failed, with status " + jvm.exitValue());
      }
      return nanos;
    }
  }

  /** The smallest program that connects. It says so with a byte that no JVM log line holds. */
  static final class FirstConnect {
    private FirstConnect() {}

    public static void main(String[] args) throws IOException {
      SocketAddress server =
          new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]));
      SocketChannel channel = SocketChannel.open(server);
      System.out.write(READY);
      System.out.flush();
      channel.close();
    }
  }

  static final class NoSocket {
    private NoSocket() {}

    public static void main(String[] args) {
      System.out.write(READY);
      System.out.flush();
    }
  }
}
