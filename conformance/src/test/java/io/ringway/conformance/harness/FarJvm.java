package io.ringway.conformance.harness;

import io.ringway.conformance.harness.Held.Task;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A second JVM that holds the far ends of a suite's connections, and runs the suite's lambdas on
 * them. They travel over a Unix socket in its private folder, which Ringway leaves to the kernel.
 * Calls made at the same time each get a line and a thread, so one may block.
 */
public final class FarJvm {
  private static final String PROPERTY = "conformance.far";
  private static final String SOCKET_FILE = "calls";

  /** In the suite's JVM. */
  private static final Queue<Line> IDLE_LINES = new ConcurrentLinkedQueue<>();

  /** In the far JVM. */
  private static final Map<UUID, AutoCloseable> OBJECTS = new ConcurrentHashMap<>();

  private FarJvm() {}

  /** Starts the far JVM, and tells the suite's where to find it. */
  public static Child start(Jvm far, Jvm suite) throws IOException, InterruptedException {
    Child child = far.start(FarJvm.class);
    suite.option("-D" + PROPERTY + "=" + child.folder().resolve(child.nextLine()));
    return child;
  }

  public static void main(String[] arguments) throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    listener.bind(UnixDomainSocketAddress.of(SOCKET_FILE));
    Background.run(
        () -> {
          while (true) {
            Line line = new Line(listener.accept());
            Background.run(() -> serve(line));
          }
        });
    System.out.println(SOCKET_FILE);
    System.in.readAllBytes();
  }

  static <T extends AutoCloseable> Held<T> keep(Task<T> opener) throws IOException {
    UUID id = UUID.randomUUID();
    ask(() -> OBJECTS.put(id, opener.run()));
    return new There<>(id);
  }

  @SuppressWarnings("unchecked") // The answer is that of this very task.
  private static <R> R ask(Task<R> task) throws IOException {
    Line line = IDLE_LINES.poll();
    if (line == null) {
      line = new Line(SocketChannel.open(UnixDomainSocketAddress.of(System.getProperty(PROPERTY))));
    }
    line.send(task);
    Object answer = line.receive();
    IDLE_LINES.add(line);
    if (answer instanceof IOException failure) {
      throw failure;
    } else if (answer instanceof RuntimeException failure) {
      throw failure;
    } else if (answer instanceof Throwable failure) {
      throw new AssertionError("in the far JVM: " + failure, failure);
    }
    return (R) answer;
  }

  private static void serve(Line line) throws IOException {
    try (SocketChannel ignored = line.channel) {
      while (true) {
        line.send(answer((Task<?>) line.receive()));
      }
    }
  }

  private static Object answer(Task<?> task) {
    try {
      return task.run();
    } catch (Throwable failure) {
      return failure;
    }
  }

  private record There<T extends AutoCloseable>(UUID id) implements Held<T>, Serializable {
    @Override
    public <R> R call(Call<T, R> call) throws IOException {
      return ask(() -> call.on(object()));
    }

    @Override
    public <R extends AutoCloseable> Held<R> open(Call<T, R> opener) throws IOException {
      return keep(() -> opener.on(object()));
    }

    @Override
    public void close() throws IOException {
      ask(
          () -> {
            OBJECTS.remove(id).close();
            return null;
          });
    }

    @SuppressWarnings("unchecked") // It was kept as a T.
    private T object() {
      return (T) OBJECTS.get(id);
    }
  }

  /** Its own failures are errors, lest a test take one for a failure of the connection. */
  private static final class Line {
    private final SocketChannel channel;
    private final ObjectOutputStream output;
    private final ObjectInputStream input;

    Line(SocketChannel channel) throws IOException {
      this.channel = channel;
      output = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
      output.flush();
      input = new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
    }

    void send(Object message) {
      try {
        output.reset();
        output.writeObject(message);
        output.flush();
      } catch (IOException e) {
        throw new AssertionError("cannot speak to the other JVM", e);
      }
    }

    Object receive() {
      try {
        return input.readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw new AssertionError("cannot hear the other JVM", e);
      }
    }
  }
}
