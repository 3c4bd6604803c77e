package io.ringway.conformance.harness;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.channels.SocketChannel;

/** Moves one channel between the paths, for which there is no public API. */
public final class Holds {
  private Holds() {}

  /** Does nothing to a channel of the JDK's. */
  public static void holdOnKernel(SocketChannel channel, boolean held) throws IOException {
    if (channel.getClass().getModule() == SocketChannel.class.getModule()) {
      return;
    }
    try {
      channel.getClass().getMethod("holdOnKernel", boolean.class).invoke(channel, held);
    } catch (ReflectiveOperationException e) {
      if (e instanceof InvocationTargetException && e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new LinkageError("the channel cannot be held", e);
    }
  }
}
