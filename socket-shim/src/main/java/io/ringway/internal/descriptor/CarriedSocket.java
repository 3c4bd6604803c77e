package io.ringway.internal.descriptor;

import io.ringway.internal.jdk.AddressViews;
import io.ringway.internal.jdk.JdkDescriptors;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.jdk.JdkSystemCalls;
import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.jdk.VirtualThreads;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.tcp.ConnectTimer;
import io.ringway.internal.tcp.OwnCalls;
import io.ringway.internal.tcp.Stream;
import io.ringway.internal.tcp.StreamOwner;
import io.ringway.internal.tcp.Streams;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/**
 * A TCP connection whose descriptor stays the JDK's or Netty's. Until there is a link they make
 * their own calls, which {@link #calls} counts. After that they read and write here. No such call
 * blocks, and each returns what a non-blocking channel would.
 */
public final class CarriedSocket implements StreamOwner {
  private final Descriptor descriptor;
  private final DescriptorSocket kernel;
  private final Descriptor.Waiting waiting;
  private final Stream stream;
  private final OwnCalls calls;

  // Each is its direction's, which the owner lets one thread use at a time.
  private final ArrayView readArray = new ArrayView();
  private final ArrayView writtenArray = new ArrayView();
  private boolean resetTold;
  private @Nullable Splice splice;

  CarriedSocket(
      Descriptor descriptor,
      DescriptorSocket kernel,
      Descriptor.Waiting waiting,
      Streams streams,
      @Nullable ConnectTimer connect)
      throws IOException {
    this.descriptor = descriptor;
    this.kernel = kernel;
    this.waiting = waiting;
    InetSocketAddress local = JdkDescriptors.localAddress(kernel.fd);
    InetSocketAddress remote = JdkDescriptors.remoteAddress(kernel.fd);
    if (streams.isEager()) {
      requireSystemCalls(); // Its reads come here ahead of the link.
    }
    stream = streams.open(this, kernel, connect, local, remote);
    calls = stream.ownCalls();
  }

  public OwnCalls calls() {
    return calls;
  }

  Stream stream() {
    return stream;
  }

  /** After a reset every read throws SocketException. */
  public int read(ByteBuffer target) throws IOException {
    int read = stream.readQuickly(target, false);
    return read != QuickReader.DECLINED ? read : stream.read(target);
  }

  public int read(byte[] bytes, int offset, int length) throws IOException {
    return read(readArray.of(bytes, offset, length));
  }

  public long read(ByteBuffer[] targets) throws IOException {
    return stream.read(targets, 0, targets.length);
  }

  /**
   * Comes between a read that found nothing and a wait in epoll, and returns whether to read again.
   * It spins only if the set has nothing else to do, as far as that can be known.
   */
  public boolean spinIfAlone() throws IOException {
    Registration registration = descriptor.registration();
    return registration != null
        && registration.set.hearsOnlyFrom(descriptor)
        && calls.spinForInput();
  }

  /**
   * True just once. Linux tells one read of a reset, and gives later ones the end of the stream.
   */
  public boolean takeResetNotice() {
    boolean first = !resetTold;
    resetTold = true;
    return first;
  }

  public int write(ByteBuffer source) throws IOException {
    int length = source.remaining();
    try {
      return stream.writeQuickly(source, false) ? length : stream.write(source);
    } catch (ClosedChannelException e) {
      throw inLinuxWords(e);
    }
  }

  public int write(byte[] bytes, int offset, int length) throws IOException {
    return write(writtenArray.of(bytes, offset, length));
  }

  public long write(ByteBuffer[] sources, int count) throws IOException {
    try {
      return count == 1 ? write(sources[0]) : stream.write(sources, 0, count);
    } catch (ClosedChannelException e) {
      throw inLinuxWords(e);
    }
  }

  public void writeUrgent(byte data) throws IOException {
    requireSystemCalls();
    stream.writeUrgent(data);
  }

  /** A channel calls itself closed to a write that follows a shutdown. */
  private IOException inLinuxWords(ClosedChannelException refusal) {
    return stream.isClosed() ? refusal : new IOException("Broken pipe");
  }

  public Splice splice() {
    if (splice == null) {
      splice = new Splice(this);
    }
    return splice;
  }

  public int available() throws IOException {
    return stream.available();
  }

  /** Comes just before the owner's own {@code shutdown}. */
  public void shutdown(boolean input, boolean output) throws IOException {
    if (input) {
      stream.shutdownInput();
    }
    if (output) {
      stream.shutdownOutput();
    }
  }

  /** Frees the threads that wait on the link. The descriptor must still be the socket's. */
  public void close() {
    if (kernel.isOpen()) {
      stream.close(false);
      kernel.letGo();
    }
  }

  @Override
  public boolean isBlocking() {
    return false;
  }

  @Override
  public boolean reportsToFlightRecorder() {
    return false;
  }

  @Override
  public boolean readsPastShutdown() {
    return true;
  }

  @Override
  public boolean exposesDescriptor() {
    return true;
  }

  @Override
  public boolean heedsInterrupts() {
    return VirtualThreads.isCurrentVirtual();
  }

  @Override
  public void beginBlocking() {}

  @Override
  public void endBlocking() {}

  @Override
  public Reason prepareForLink() {
    try {
      requireSystemCalls();
      if (waiting == Descriptor.Waiting.IN_EPOLL) {
        EpollWaker.prepare();
      }
      return Reason.NONE;
    } catch (IOException e) {
      return ErrnoException.isOutOfDescriptors(e)
          ? Reason.NO_DESCRIPTORS
          : Reason.NATIVE_UNAVAILABLE;
    }
  }

  private void requireSystemCalls() throws IOException {
    try {
      JdkInternals.initialise(JdkSystemCalls.class);
      if (waiting == Descriptor.Waiting.IN_EPOLL) {
        JdkInternals.initialise(RawMemory.class);
        JdkInternals.initialise(AddressViews.class);
      }
    } catch (LinkageError unknownJdk) {
      throw new IOException(unknownJdk);
    }
  }

  @Override
  public void recheckInSelectors() {
    descriptor.recheck();
  }
}
