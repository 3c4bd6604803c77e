package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Waiting;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sends a cached file of the message's size, over and over, by {@link FileChannel#transferTo}. */
public final class FileTransfer extends SocketWorkload {
  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    Path path = Files.write(Files.createTempFile("ringway-transfer", null), new byte[shape.size()]);
    FileChannel file = FileChannel.open(path);
    Files.delete(path);
    Waiter waiter = new Waiter(Waiting.BLOCKING, new Gate());
    ByteChannel channel = waiter.add(server.connect());
    return OneWay.counted(
        waiter,
        channel,
        shape.size(),
        () -> {
          for (long sent = 0; sent < shape.size(); ) {
            sent += file.transferTo(sent, shape.size() - sent, channel);
          }
        });
  }
}
