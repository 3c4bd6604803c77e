package io.ringway.internal.channel;

import io.ringway.internal.selector.InnerKeys;
import io.ringway.internal.selector.Wrapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.spi.SelectorProvider;

/** A kernel pipe, wrapped only so that its ends can register with Ringway's selector. */
public final class RingwayPipe extends Pipe {
  private final Source source;
  private final Sink sink;

  public RingwayPipe(SelectorProvider provider, Pipe inner) {
    source = new Source(provider, inner.source());
    sink = new Sink(provider, inner.sink());
  }

  @Override
  public SourceChannel source() {
    return source;
  }

  @Override
  public SinkChannel sink() {
    return sink;
  }

  private static final class Source extends Pipe.SourceChannel implements Wrapper {
    private final Pipe.SourceChannel inner;
    private final InnerKeys innerKeys;

    Source(SelectorProvider provider, Pipe.SourceChannel inner) {
      super(provider);
      this.inner = inner;
      this.innerKeys = new InnerKeys(inner);
    }

    @Override
    public int read(ByteBuffer buffer) throws IOException {
      try {
        return inner.read(buffer);
      } finally {
        closeIfInnerClosed();
      }
    }

    @Override
    public long read(ByteBuffer[] buffers, int offset, int length) throws IOException {
      try {
        return inner.read(buffers, offset, length);
      } finally {
        closeIfInnerClosed();
      }
    }

    @Override
    public long read(ByteBuffer[] buffers) throws IOException {
      return read(buffers, 0, buffers.length);
    }

    private void closeIfInnerClosed() throws IOException {
      if (!inner.isOpen()) {
        close();
      }
    }

    @Override
    public InnerKeys innerKeys() {
      return innerKeys;
    }

    @Override
    protected void implConfigureBlocking(boolean block) throws IOException {
      innerKeys.configureBlocking(block);
    }

    @Override
    protected void implCloseSelectableChannel() throws IOException {
      inner.close();
    }
  }

  private static final class Sink extends Pipe.SinkChannel implements Wrapper {
    private final Pipe.SinkChannel inner;
    private final InnerKeys innerKeys;

    Sink(SelectorProvider provider, Pipe.SinkChannel inner) {
      super(provider);
      this.inner = inner;
      this.innerKeys = new InnerKeys(inner);
    }

    @Override
    public int write(ByteBuffer buffer) throws IOException {
      try {
        return inner.write(buffer);
      } finally {
        closeIfInnerClosed();
      }
    }

    @Override
    public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
      try {
        return inner.write(buffers, offset, length);
      } finally {
        closeIfInnerClosed();
      }
    }

    @Override
    public long write(ByteBuffer[] buffers) throws IOException {
      return write(buffers, 0, buffers.length);
    }

    private void closeIfInnerClosed() throws IOException {
      if (!inner.isOpen()) {
        close();
      }
    }

    @Override
    public InnerKeys innerKeys() {
      return innerKeys;
    }

    @Override
    protected void implConfigureBlocking(boolean block) throws IOException {
      innerKeys.configureBlocking(block);
    }

    @Override
    protected void implCloseSelectableChannel() throws IOException {
      inner.close();
    }
  }
}
