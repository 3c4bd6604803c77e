package io.ringway.conformance.kinds;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.ringway.conformance.harness.Await;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** One end of a TCP connection, of any {@link Kind}, behind calls that wait for their result. */
public interface Endpoint extends Closeable {
  SocketAddress local() throws IOException;

  SocketAddress remote() throws IOException;

  /** Writes all of the bytes. */
  void write(byte[] bytes) throws Exception;

  /** Reads at least one byte, or returns -1 at the end of the stream. */
  int read(ByteBuffer into) throws Exception;

  void shutdownOutput() throws Exception;

  default byte[] readFully(int count) throws Exception {
    ByteBuffer all = ByteBuffer.allocate(count);
    while (all.hasRemaining()) {
      if (read(all) < 0) {
        throw new EOFException("after " + all.position() + " of " + count + " bytes");
      }
    }
    return all.array();
  }

  default void send(String text) throws Exception {
    write(text.getBytes(US_ASCII));
  }

  default String receive(int count) throws Exception {
    return new String(readFully(count), US_ASCII);
  }

  default boolean isAtEnd() throws Exception {
    return read(ByteBuffer.allocate(1)) < 0;
  }

  /** Waits for an operation, and throws what it failed with. */
  static <T> T resultOf(Future<T> operation) throws Exception {
    try {
      return operation.get(Await.PATIENCE.toSeconds(), SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } catch (TimeoutException e) {
      throw new AssertionError("the operation is stuck", e);
    }
  }

  /** The same count gives the same bytes. */
  static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new SplittableRandom(count).nextBytes(bytes);
    return bytes;
  }
}
