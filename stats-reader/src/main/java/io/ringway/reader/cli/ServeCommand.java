package io.ringway.reader.cli;

import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.ringway.internal.stats.Text;
import io.ringway.reader.metrics.Metrics;
import io.ringway.reader.output.Console;
import io.ringway.reader.source.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serves the counters of all live processes to Prometheus.")
public final class ServeCommand implements Callable<Integer> {
  private final Console console;
  @Mixin private FolderOption folder = new FolderOption();

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: loopback. There is no authentication.")
  private InetAddress address = InetAddress.getLoopbackAddress();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      converter = Converters.ListeningPort.class,
      description = "The port to listen on, or 0 for any free one. Default: ${DEFAULT-VALUE}.")
  private int port = 19_464;

  @Option(names = "--sockets", description = "Adds series for each open socket.")
  private boolean sockets;

  public ServeCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure, InterruptedException {
    Metrics metrics = new Metrics(folder::read, sockets, console::warn);
    folder.read(); // A folder that cannot be listed fails now, not at each scrape.
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register(metrics);
    try (HTTPServer server =
        HTTPServer.builder().inetAddress(address).port(port).registry(registry).buildAndStart()) {
      console.out().println("http://" + endpoint(server.getPort()) + "/metrics");
      console.out().flush();
      new CountDownLatch(1).await();
      return ExitCode.OK;
    } catch (IOException e) {
      throw new Failure("cannot listen on " + endpoint(port) + ": " + Text.cause(e));
    }
  }

  private String endpoint(int boundPort) {
    return Text.address(new InetSocketAddress(address, boundPort));
  }
}
