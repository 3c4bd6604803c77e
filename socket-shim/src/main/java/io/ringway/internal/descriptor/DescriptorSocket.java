package io.ringway.internal.descriptor;

import io.ringway.internal.jdk.JdkSystemCalls;
import io.ringway.internal.tcp.KernelSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;

/** The kernel's side of a carried socket, for the stretches on the kernel once there is a link. */
final class DescriptorSocket implements KernelSocket {
  final FileDescriptor fd;

  private final Descriptor descriptor;
  private volatile boolean open = true;
  private volatile boolean nonBlocking;

  DescriptorSocket(FileDescriptor fd, Descriptor descriptor) {
    this.fd = fd;
    this.descriptor = descriptor;
  }

  /** Its owner is about to close the descriptor. */
  void letGo() {
    open = false;
  }

  @Override
  public int descriptor() {
    return descriptor.number;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int count) throws IOException {
    return zeroIfBlocked(JdkSystemCalls.read(nonBlocking(), targets, offset, count));
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int count) throws IOException {
    return zeroIfBlocked(JdkSystemCalls.write(nonBlocking(), sources, offset, count));
  }

  private static long zeroIfBlocked(long result) {
    return result <= JdkSystemCalls.WOULD_BLOCK ? 0 : result;
  }

  /** A java.net.Socket's descriptor may block, but its code copes with one that does not. */
  private FileDescriptor nonBlocking() throws IOException {
    if (!nonBlocking) {
      JdkSystemCalls.makeNonBlocking(whileOpen());
      nonBlocking = true;
    }
    return whileOpen();
  }

  private FileDescriptor whileOpen() throws ClosedChannelException {
    if (!open) {
      throw new ClosedChannelException();
    }
    return fd;
  }

  @Override
  public void sendUrgent(int data) throws IOException {
    if (JdkSystemCalls.sendUrgent(whileOpen(), (byte) data) == JdkSystemCalls.WOULD_BLOCK) {
      throw new SocketException("No buffer space available");
    }
  }

  @Override
  public int available() throws IOException {
    return JdkSystemCalls.available(whileOpen());
  }

  @Override
  public void shutdownInput() {
    // The owner's own call follows.
  }

  @Override
  public void shutdownOutput() {
    // The owner's own call follows.
  }

  @Override
  public <T> T getOption(SocketOption<T> option) throws IOException {
    return JdkSystemCalls.getOption(whileOpen(), option);
  }

  @Override
  public <T> void setOption(SocketOption<T> option, T value) throws IOException {
    JdkSystemCalls.setOption(whileOpen(), option, value);
  }

  @Override
  public Object optionLock() {
    return descriptor;
  }
}
