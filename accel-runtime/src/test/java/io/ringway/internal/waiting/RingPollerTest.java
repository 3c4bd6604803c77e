package io.ringway.internal.waiting;

import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.channels.SelectableChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RingPollerTest {
  private static final int SOCKETS = 40;

  private final Set<Socket> found = new HashSet<>();
  private final List<Socket> sockets = new ArrayList<>();
  private final RingPoller poller =
      new RingPoller(
          new Doorbells() {
            @Override
            public SelectorProvider provider() {
              return SelectorProvider.provider();
            }

            @Override
            protected void listenTo(Doorbell doorbell, SelectableChannel channel) {}
          });

  @Test
  void socketWhoseTurnIsNextIsFoundWithoutItsDoorbell() {
    open(SOCKETS);
    for (int lap = 0; lap < 3; lap++) {
      sockets.forEach(this::exchange);
    }
    sockets.get(0).readable = true;
    sockets.get(SOCKETS / 2).readable = true;

    assertThat(select()).containsExactly(sockets.get(0));
  }

  @Test
  void guessesNeverKeepASelectorAwake() {
    open(SOCKETS);
    for (int lap = 0; lap < 3; lap++) {
      sockets.forEach(this::exchange);
    }

    assertThat(select()).isEmpty();
    assertThat(poller.arm()).isTrue();
    assertThat(sockets).allMatch(socket -> socket.armed);
  }

  /** A watch that is closed may have lost its memory, so {@link Socket} fails on any use of one. */
  @Test
  void noMessageIsMissedWhileSocketsComeAndGoInARotation() {
    Random random = new Random(1);
    open(SOCKETS);
    for (int turn = 0; turn < 20_000; turn++) {
      exchange(sockets.get(turn % sockets.size()));
      if (random.nextInt(200) == 0) {
        poller.forget(sockets.remove(random.nextInt(sockets.size())));
        open(sockets.isEmpty() ? SOCKETS : random.nextInt(2));
      }
    }
  }

  private void open(int count) {
    for (int i = 0; i < count; i++) {
      Socket socket = new Socket();
      sockets.add(socket);
      poller.refresh(socket, OP_READ);
    }
  }

  private void exchange(Socket socket) {
    assertThat(select()).isEmpty();
    socket.readable = true;
    if (socket.armed) {
      socket.armed = false;
      socket.run();
    }
    assertThat(select()).containsExactly(socket);
    socket.readable = false;
  }

  private Set<Socket> select() {
    found.clear();
    poller.poll();
    if (!found.isEmpty()) {
      poller.onFruitfulSelection();
    }
    return found;
  }

  private final class Socket extends RingPoller.Entry {
    boolean readable;
    boolean armed;
    boolean closed;

    @Override
    protected void onReady(int ops) {
      found.add(this);
    }

    @Override
    protected Watch openWatch(Doorbells doorbells) {
      return new Watch() {
        @Override
        public int opsOffKernel() {
          return OP_READ;
        }

        @Override
        public int opsWatched() {
          return OP_READ;
        }

        @Override
        public int poll(int ops) {
          assertThat(closed).isFalse();
          return readable ? OP_READ : 0;
        }

        @Override
        public void arm(int ops) {
          armed = true;
        }

        @Override
        public void prefetch() {
          assertThat(closed).isFalse();
        }

        @Override
        public void close() {
          closed = true;
        }
      };
    }
  }
}
