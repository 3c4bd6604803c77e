package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The time from launching a JVM, with this JVM's options, to its first connection. */
public final class StartUp extends SocketWorkload {
  private static final int CONNECTED = 6;

  @Override
  public Client connect(Shape shape, Endpoint server) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            FirstConnect.class.getName(),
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
      } while (next != CONNECTED && next >= 0);
      long nanos = System.nanoTime() - start;
      if (jvm.waitFor() != 0 || next != CONNECTED) {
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
      System.out.write(CONNECTED);
      System.out.flush();
      channel.close();
    }
  }
}
