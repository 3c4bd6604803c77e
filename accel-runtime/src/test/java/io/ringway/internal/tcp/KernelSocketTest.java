package io.ringway.internal.tcp;

import static java.net.StandardSocketOptions.TCP_NODELAY;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.channels.SocketChannel;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class KernelSocketTest {
  @Test
  void aPushWaitsForTheProgramToSetItsOptionAndLeavesItSet() throws Exception {
    try (SocketChannel channel = SocketChannel.open()) {
      FutureTask<Void> push =
          new FutureTask<>(
              () -> {
                new ChannelSocket(channel).push();
                return null;
              });
      Thread writer = new Thread(push);
      synchronized (channel) {
        writer.start();
        while (writer.getState() != Thread.State.BLOCKED) {
          assertThat(push).isNotDone();
          Thread.sleep(1);
        }
        channel.setOption(TCP_NODELAY, true);
      }
      push.get();
      assertThat(channel.getOption(TCP_NODELAY)).isTrue();
    }
  }
}
