package io.ringway.internal.device.shm.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.session.ControlMessage.AddBell;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class ControlChannelTest {
  @Test
  void aMessageGoesWithoutItsDescriptorWhenTooManyAreInTransit() throws IOException {
    Settings settings = Settings.of(Map.of());
    Stats stats = Stats.inMemory(8);
    Log log = new Log(settings);
    ServiceLoop loop = new ServiceLoop(log);
    Linux linux = loop.linux();
    Services services = new Services(settings, stats, log, loop, new MemoryBudget(1, stats));
    Congested socket = new Congested(linux, linux.createEventFd(), new ArrayList<>());
    ControlChannel channel = new ControlChannel(linux, services, socket, null);

    channel.send(new AddBell(2049), linux.createEventFd());
    channel.close();

    assertThat(socket.sent).containsExactly(new AddBell(2049));
  }

  /** Refuses descriptors, as the kernel does once a user's unread ones pass its limit. */
  private record Congested(Linux linux, int fd, List<ControlMessage> sent)
      implements ControlSocket {
    @Override
    public int send(ByteBuffer bytes, int[] fds) throws IOException {
      if (fds.length > 0) {
        throw new ErrnoException("sendmsg", ErrnoException.ETOOMANYREFS, "Too many references");
      }
      sent.add(ControlCodec.decode(bytes));
      return bytes.position(bytes.limit()).position();
    }

    @Override
    public int receive(ByteBuffer into, IntConsumer fds) {
      return 0;
    }

    @Override
    public int peerUid() {
      return 0;
    }

    @Override
    public int peerPid() {
      return 0;
    }

    @Override
    public byte[] peerName() {
      return new byte[0];
    }

    @Override
    public void close() {
      linux.close(fd);
    }
  }
}
