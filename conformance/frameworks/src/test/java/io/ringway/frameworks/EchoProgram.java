package io.ringway.frameworks;

import java.lang.reflect.Constructor;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** The process at either end of an {@link Echo}. Arguments: class, host and port (0 to serve). */
final class EchoProgram {
  private static final int CONNECTIONS = 3;

  /** Around a stride, a TLS record and a packet's limit, and far beyond the hot ring. */
  private static final int[] SIZES = {
    1, 63, 64, 65, 1_000, 16_383, 16_385, 65_535, 65_537, 300_000, 2_000_003, 7, 100, 100, 100
  };

  private final List<Echo.Client> clients = new ArrayList<>();
  private final ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
  private final AtomicLong messages = new AtomicLong();

  private EchoProgram(Echo echo, InetSocketAddress server) throws Exception {
    for (int i = 0; i < CONNECTIONS; i++) {
      clients.add(echo.connect(server));
    }
  }

  public static void main(String[] arguments) {
    Commands.runAndExit(
        () -> {
          Class<? extends Echo> type = Class.forName(arguments[0]).asSubclass(Echo.class);
          Constructor<? extends Echo> constructor = type.getDeclaredConstructor();
          constructor.setAccessible(true);
          Echo echo = constructor.newInstance();
          var address = new InetSocketAddress(arguments[1], Integer.parseInt(arguments[2]));
          if (address.getPort() == 0) {
            int port = echo.serve(address);
            return orClasses(command -> port);
          }
          EchoProgram client = new EchoProgram(echo, address);
          return orClasses(command -> client.round());
        });
  }

  /** Adds the command "classes", which lists those that some thread is in. */
  private static Commands.Handler orClasses(Commands.Handler others) {
    return command -> command.equals("classes") ? runningClasses() : others.answer(command);
  }

  private static String runningClasses() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .map(StackTraceElement::getClassName)
        .distinct()
        .collect(Collectors.joining(" "));
  }

  /** Echoes every size on every connection at once, and returns the bytes checked. */
  private long round() throws Exception {
    List<Future<Long>> results = new ArrayList<>();
    for (Echo.Client client : clients) {
      results.add(threads.submit(() -> echoEverySize(client)));
    }
    long bytes = 0;
    for (Future<Long> result : results) {
      bytes += result.get();
    }
    return bytes;
  }

  private long echoEverySize(Echo.Client client) throws Exception {
    long bytes = 0;
    for (int size : SIZES) {
      long number = messages.incrementAndGet();
      Payloads.check(number, size, client.echo(Payloads.make(number, size)));
      bytes += size;
    }
    return bytes;
  }
}
