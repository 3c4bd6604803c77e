package io.ringway.conformance.faults;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends busy connections at random moments, with both ends in this process. A touch of unmapped
 * memory crashes it; a stuck call, a wrong byte or an unheard-of exception fails it.
 */
public final class Races {
  private static final Set<String> PEER_GONE =
      Set.of("Broken pipe", Actor.RESET, Actor.RESET_ON_WRITE);

  private Races() {}

  public static void main(String[] arguments) throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Puppet.loopback(0))) {
      for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
        try (SocketChannel client = SocketChannel.open(listener.getLocalAddress());
            SocketChannel server = listener.accept()) {
          race(new Tape(client, "race"), new Tape(server, "race"), random);
        }
      }
    }
    ProcessStats stats = ProcessStats.own();
    Await.until("every link is given back", () -> stats.read().total(Counter.POOL_IN_USE) == 0);
  }

  /** The near end is closed or interrupted, and the far end has to learn of it. */
  private static void race(Tape near, Tape far, SplittableRandom random) throws Exception {
    // The other rounds race with the upgrade itself.
    if (random.nextInt(4) > 0) {
      near.write(1);
      far.write(1);
    }
    int piece = 1 << random.nextInt(17);
    boolean selects = random.nextBoolean();
    try (Selector selector = Selector.open()) {
      List<Background<Void>> calls = new ArrayList<>();
      if (selects) {
        int ops = SelectionKey.OP_READ | (random.nextBoolean() ? SelectionKey.OP_WRITE : 0);
        near.channel.configureBlocking(false).register(selector, ops);
        calls.add(untilGone(() -> select(selector, near, piece)));
      } else {
        calls.add(untilGone(() -> near.read(piece) >= 0));
        calls.add(untilGone(() -> near.write(piece) >= 0));
      }
      Thread target = calls.get(random.nextInt(calls.size())).thread();
      if (random.nextBoolean()) {
        calls.add(untilGone(() -> far.read(piece) >= 0));
      }
      if (random.nextBoolean()) {
        calls.add(untilGone(() -> far.write(piece) >= 0));
      }
      LockSupport.parkNanos(random.nextInt(1 << random.nextInt(10, 23)));
      end(near, selects ? selector : null, target, random);
      for (Background<Void> call : calls) {
        call.result();
      }
    }
  }

  private static void end(Tape near, Selector selector, Thread target, SplittableRandom random)
      throws IOException {
    boolean interrupts = random.nextBoolean();
    if (interrupts) {
      target.interrupt();
    }
    if (selector != null) {
      List<Closeable> order = Arrays.asList(near.channel, selector);
      Collections.rotate(order, random.nextInt(2));
      for (Closeable next : order) {
        next.close();
      }
    } else if (!interrupts) {
      near.channel.close();
    }
  }

  private static boolean select(Selector selector, Tape tape, int piece) throws IOException {
    try {
      selector.select();
      selector.selectedKeys().clear();
    } catch (ClosedSelectorException closed) {
      return false;
    }
    return tape.read(piece) >= 0 && tape.write(piece) >= 0;
  }

  private static Background<Void> untilGone(Callable<Boolean> step) {
    return Background.run(
        () -> {
          try {
            while (step.call()) {
              Thread.onSpinWait();
            }
          } catch (IOException e) {
            if (!(e instanceof ClosedChannelException) && !PEER_GONE.contains(e.getMessage())) {
              throw e;
            }
          }
        });
  }
}
