package io.ringway.benchmarks;

import static java.util.Objects.requireNonNull;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.socket.Endpoint;
import io.ringway.benchmarks.workload.socket.Messages;
import io.ringway.benchmarks.workload.socket.SocketWorkload;
import java.io.IOException;
import java.net.PortUnreachableException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Connects to a server, warms up, and runs one load. */
abstract class ClientCommand extends Subcommand {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  @Mixin private SocketOptions socket = new SocketOptions();

  @Option(
      names = "--size",
      converter = Converters.Size.class,
      description = "Bytes in a message; k and m mean KiB and MiB.")
  private int size = 64;

  @Option(
      names = "--seconds",
      defaultValue = "5",
      paramLabel = "<seconds>",
      description = "How long to measure.")
  private Duration duration = Duration.ZERO;

  @Option(
      names = "--warm-up",
      defaultValue = "5",
      paramLabel = "<seconds>",
      description = "How long to run flat out first.")
  private Duration warmUp = Duration.ZERO;

  @Option(
      names = "--rate",
      converter = Converters.Rate.class,
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "Messages a second (default: flat out). Times are then corrected for coordinated omission.")
  private int rate = Load.FLAT_OUT;

  abstract SocketWorkload workload();

  abstract void print(Result result) throws IOException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    Endpoint server = socket.endpoint(command());
    if (socket.protocol == Protocol.UDP && size > Messages.LARGEST_DATAGRAM) {
      throw new ParameterException(
          command(),
          "--size: a datagram holds at most " + Messages.LARGEST_DATAGRAM + " bytes, not " + size);
    }
    FutureTask<Result> run =
        new FutureTask<>(
            () -> {
              Client client =
                  workload().connect(Shape.of(socket.protocol, socket.waiting, size), server);
              client.run(new Load(warmUp.toNanos(), Load.FLAT_OUT, true));
              return client.run(new Load(duration.toNanos(), rate, true));
            });
    Background.start("client", run::run);
    Result result = await(run, server);
    out()
        .printf(
            Locale.ROOT,
            "%s, %d-byte messages, wait mode %s%n",
            server,
            size,
            socket.waiting.name().toLowerCase(Locale.ROOT));
    print(result);
    return 0;
  }

  private Result await(Future<Result> run, Endpoint server)
      throws IOException, InterruptedException {
    Duration limit = warmUp.plus(duration).plus(PATIENCE);
    try {
      return run.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      run.cancel(true);
      throw new IOException(
          server
              + ": not done after "
              + limit.toSeconds()
              + " s; an answer never came"
              + (rate == Load.FLAT_OUT ? "" : ", or --rate is more than the server can take"),
          e);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      String reason =
          cause instanceof PortUnreachableException
              ? "nothing listens there"
              : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
      throw new IOException(server + ": " + reason, e);
    }
  }
}
