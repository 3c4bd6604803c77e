package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Waiting;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;

/** Serves UDP from one unconnected channel. Its count of data datagrams covers all senders. */
final class DatagramServer implements Server {
  private final DatagramChannel channel;
  private final Waiter waiter;
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(Messages.LARGEST_DATAGRAM);
  private long dataDatagrams;

  DatagramServer(Endpoint endpoint, Waiting waiting, Gate gate) throws IOException {
    channel = DatagramChannel.open().bind(endpoint.address());
    waiter = new Waiter(waiting, gate);
    waiter.add(channel);
  }

  @Override
  public Endpoint endpoint() throws IOException {
    return new Endpoint(Protocol.UDP, channel.getLocalAddress());
  }

  @Override
  public void serve() throws IOException {
    while (true) {
      serveOnce();
    }
  }

  @Override
  public void close() throws IOException {
    waiter.close();
    channel.close();
  }

  private void serveOnce() throws IOException {
    SocketAddress sender = channel.receive(buffer.clear());
    if (sender == null) {
      waiter.awaitInput();
      return;
    }
    int length = buffer.position();
    byte request = length == 0 ? Messages.DATA : buffer.get(length - 1);
    if (request == Messages.ECHO) {
      channel.send(buffer.flip(), sender);
    } else if (request == Messages.COUNT && length == Flood.QUESTION_BYTES) {
      // The question's number stays in front of the answer.
      channel.send(buffer.position(Long.BYTES).putLong(dataDatagrams).flip(), sender);
    } else {
      dataDatagrams++;
    }
  }
}
