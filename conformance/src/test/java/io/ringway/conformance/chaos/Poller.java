package io.ringway.conformance.chaos;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Semaphore;

/** A selector that many connections share. No wait has a timeout, so a lost wake-up is a hang. */
final class Poller {
  private final Selector selector = Selector.open();

  Poller() throws IOException {}

  void run() throws IOException {
    while (selector.isOpen()) {
      selector.select(Poller::release);
    }
  }

  private static void release(SelectionKey key) {
    try {
      key.interestOps(0);
      ((Semaphore) key.attachment()).release();
    } catch (CancelledKeyException leftMeanwhile) {
      // Nobody waits on a cancelled key.
    }
  }

  void await(SocketChannel channel, int op) throws IOException, InterruptedException {
    Semaphore ready = new Semaphore(0);
    while (!tryRegister(channel, op, ready)) {
      Thread.sleep(1);
    }
    ready.acquire();
  }

  private boolean tryRegister(SocketChannel channel, int op, Semaphore ready) throws IOException {
    try {
      channel.register(selector, op, ready);
      return true;
    } catch (CancelledKeyException notYetDeregistered) {
      return false;
    } finally {
      selector.wakeup();
    }
  }

  /** Also for a closed channel, which keeps its socket until the next selection. */
  void forget(SocketChannel channel) {
    SelectionKey key = channel.keyFor(selector);
    if (key != null) {
      key.cancel();
      selector.wakeup();
    }
  }
}
