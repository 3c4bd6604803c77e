package io.ringway.conformance.harness;

import java.io.IOException;
import java.io.Serializable;

/**
 * An object that is reached only through calls, so that it may live in this JVM or in the {@link
 * FarJvm}. What a call captures, returns or throws must be serializable.
 */
public interface Held<T extends AutoCloseable> extends AutoCloseable {
  /** Runs where the object is. */
  interface Call<T, R> extends Serializable {
    R on(T object) throws Exception;
  }

  /** Runs where the object is to be. */
  interface Task<R> extends Serializable {
    R run() throws Exception;
  }

  /** In the far JVM if this variant has one, and otherwise here. */
  static <T extends AutoCloseable> Held<T> far(Task<T> opener) throws IOException {
    return Variant.current() == Variant.TWO_HOSTS ? FarJvm.keep(opener) : new Here<>(run(opener));
  }

  <R> R call(Call<T, R> call) throws IOException;

  /** Holds the result of a call, in the same place. */
  <R extends AutoCloseable> Held<R> open(Call<T, R> opener) throws IOException;

  @Override
  void close() throws IOException;

  /** Lets through what a channel may throw, so that a caller cannot tell where it ran. */
  private static <R> R run(Task<R> task) throws IOException {
    try {
      return task.run();
    } catch (IOException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** An object of this JVM. */
  record Here<T extends AutoCloseable>(T object) implements Held<T> {
    @Override
    public <R> R call(Call<T, R> call) throws IOException {
      return run(() -> call.on(object));
    }

    @Override
    public <R extends AutoCloseable> Held<R> open(Call<T, R> opener) throws IOException {
      return new Here<>(call(opener));
    }

    @Override
    public void close() throws IOException {
      call(
          open -> {
            open.close();
            return null;
          });
    }
  }
}
