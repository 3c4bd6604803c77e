package io.ringway.internal.udp;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.spi.DatagramSource;
import io.ringway.internal.spi.SendOptions;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;

/** What a bound socket lets its devices do. */
final class Endpoint implements DatagramEndpoint {
  private final Datagrams socket;
  private final DatagramChannel kernel;
  private final DatagramLabels labels;
  private final DatagramReceiver receiver;
  private final DatagramSender sender;

  Endpoint(
      Datagrams socket,
      DatagramChannel kernel,
      DatagramLabels labels,
      DatagramReceiver receiver,
      DatagramSender sender) {
    this.socket = socket;
    this.kernel = kernel;
    this.labels = labels;
    this.receiver = receiver;
    this.sender = sender;
  }

  @Override
  public DatagramBinding binding() {
    return socket.binding();
  }

  @Override
  public SendOptions sendOptions() throws IOException {
    return socket.sendOptions();
  }

  @Override
  public SocketSlot counters() {
    return labels.counters;
  }

  @Override
  public void wake() {
    socket.wake();
  }

  @Override
  public int descriptor() {
    return JdkInternals.descriptorOf(kernel);
  }

  @Override
  public SelectorProvider kernelProvider() {
    return kernel.provider();
  }

  @Override
  public void offer(DatagramSource source) {
    receiver.lock.submit(() -> receiver.adopt(source));
    receiver.wake();
  }

  @Override
  public void withdraw(DatagramSource source) {
    receiver.lock.submit(() -> receiver.dismiss(source));
    receiver.wake();
  }

  @Override
  public void betweenSends(Runnable task) {
    sender.lock.submit(task);
  }

  @Override
  public void betweenReceives(Runnable task) {
    receiver.lock.submit(task);
    receiver.wake();
  }

  @Override
  public void setAheadOfKernel(DatagramSource source, boolean ahead) {
    receiver.inbox.setAheadOfKernel(source, ahead);
  }

  @Override
  public boolean isHeldOnKernel() {
    return socket.isHeldOnKernel();
  }

  @Override
  public List<InetSocketAddress> recentSenders() {
    return receiver.inbox.senders.list();
  }

  @Override
  public void enterPath(DataPath path) {
    labels.enterPath(path);
  }

  @Override
  public void leavePath(DataPath path, Reason reason) {
    labels.leavePath(path, reason);
  }

  @Override
  public void explain(Reason reason) {
    labels.explain(reason);
  }

  @Override
  public void addQueuedBytes(long change) {
    labels.addQueuedBytes(change);
  }
}
