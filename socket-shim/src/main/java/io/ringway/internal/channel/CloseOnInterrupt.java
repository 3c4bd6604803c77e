package io.ringway.internal.channel;

import io.ringway.internal.udp.InterruptHook;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.spi.AbstractInterruptibleChannel;

/** A channel that moves no data. It is one only so that the JDK closes it on an interrupt. */
final class CloseOnInterrupt extends AbstractInterruptibleChannel implements InterruptHook {
  private final Closeable resource;

  CloseOnInterrupt(Closeable resource) {
    this.resource = resource;
  }

  @Override
  public void arm() {
    begin();
  }

  @Override
  public void disarm() throws AsynchronousCloseException {
    end(true);
  }

  @Override
  protected void implCloseChannel() throws IOException {
    resource.close();
  }
}
