package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.DatagramChannel;

/** Writes in one direction. The clock stops when the server has counted what arrived. */
public final class OneWay extends SocketWorkload {
  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    Waiter waiter = new Waiter(shape.waiting(), new Gate());
    ByteChannel channel = waiter.add(server.connect());
    ByteBuffer message = Messages.of(shape.size(), Messages.DATA);
    Meter.Step write = () -> waiter.send(channel, message);
    if (channel instanceof DatagramChannel datagrams) {
      return new Flood(datagrams, shape.size(), write);
    }
    return counted(waiter, channel, shape.size(), write);
  }

  /** A client whose every write puts {@code size} bytes on the stream. */
  static Client counted(Waiter waiter, ByteChannel channel, long size, Meter.Step write) {
    ByteBuffer question = Messages.of(1, Messages.COUNT);
    ByteBuffer answer = ByteBuffer.allocateDirect(Long.BYTES);
    return load -> {
      long start = System.nanoTime();
      long writes = Meter.writes(load, write);
      waiter.send(channel, question);
      waiter.receive(channel, answer);
      long nanos = System.nanoTime() - start;
      long arrived = answer.getLong(0);
      if (arrived != writes * size) {
        throw new IOException(
            "sent " + writes * size + " bytes, but the server counted " + arrived);
      }
      return Result.oneWay(writes, writes, arrived, nanos);
    };
  }
}
