package io.ringway.internal.device.ucx;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.ucx.memory.ChunkPool;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.service.Services;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The process's UCX worker, its peers and its links, and the lock that guards them all. Whoever
 * holds the lock may drive the worker: an application thread that waits, or else the {@link
 * Driver}. Methods expect the lock to be held unless they say otherwise.
 */
final class Fabric {
  private static final int LOCK_SPINS = Spinner.hasSeveralProcessors() ? 256 : 0;
  private static final int MAX_ROUNDS = 16;

  private final Services services;
  private final Linux linux;
  private final UcxWorker worker;
  private final ChunkPool pool;
  private final Driver driver;
  private final LinkTable links;
  private final long processId;
  private final long timeoutSeconds;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Peer> peers = new ArrayList<>();
  private final List<Peer> disconnected = new ArrayList<>();

  /** Read without the lock, as a hint: its holder is polling, which serves everyone. */
  private boolean polling;

  private boolean postDue;
  private boolean peerFailing;
  private boolean stopped;

  Fabric(Services services, Linux linux, UcxWorker worker, SecureRandom random) throws IOException {
    this.services = services;
    this.linux = linux;
    this.worker = worker;
    pool = new ChunkPool(worker);
    links = new LinkTable(random);
    processId = random.nextLong();
    timeoutSeconds = services.settings().get(Setting.FABRIC_TIMEOUT).toSeconds();
    driver = new Driver(this, worker, linux);
  }

  Services services() {
    return services;
  }

  Linux linux() {
    return linux;
  }

  ChunkPool pool() {
    return pool;
  }

  Driver driver() {
    return driver;
  }

  LinkTable links() {
    return links;
  }

  long processId() {
    return processId;
  }

  /** Takes the lock. It is held briefly, so a short spin usually saves a sleep. */
  void enter() {
    for (int spins = 0; spins < LOCK_SPINS; spins++) {
      if (lock.tryLock()) {
        return;
      }
      Thread.onSpinWait();
    }
    lock.lock();
  }

  void leave() {
    lock.unlock();
  }

  /** Without the lock: one turn of an application thread's wait. */
  void poll() {
    if (!lock.tryLock()) {
      if (polling) {
        return;
      }
      enter();
    }
    try {
      polling = true;
      pollLocked();
    } finally {
      polling = false;
      leave();
    }
  }

  void pollLocked() {
    if (!progress()) {
      driver.onIdlePoll();
      if (postDue && !stopped) {
        postDue = false;
        for (int i = 0; i < peers.size(); i++) {
          peers.get(i).post();
        }
      }
    }
  }

  /** Takes in what has arrived, within a bound. Returns whether that was all. */
  boolean catchUp() {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      if (!progress()) {
        return true;
      }
    }
    return false;
  }

  private boolean progress() {
    if (stopped || !(worker.progress() || peerFailing)) {
      return false;
    }
    collect();
    return true;
  }

  /** Hands every completed request to its peer. */
  void collect() {
    postDue = true;
    for (int i = 0; i < peers.size(); i++) {
      peers.get(i).collect();
    }
    if (peerFailing) {
      peerFailing = false;
      peers.stream().filter(Peer::hasFailed).toList().forEach(this::drop);
    }
  }

  boolean isSending() {
    for (int i = 0; i < peers.size(); i++) {
      if (peers.get(i).isSending()) {
        return true;
      }
    }
    return false;
  }

  boolean isStopped() {
    return stopped;
  }

  @Nullable UcxLink link(long id) {
    return links.get(id);
  }

  /** The peer with this id, connected if need be. Null if the budget has no room for one. */
  @Nullable Peer peer(long id, byte[] address) throws IOException {
    if (stopped) {
      throw new IOException("the process is exiting");
    }
    catchUp();
    for (Peer peer : peers) {
      if (peer.processId() == id) {
        return peer;
      }
    }
    PeerBuffers buffers = new PeerBuffers(worker, services.budget());
    if (!buffers.tryReserve()) {
      buffers.free();
      return null;
    }
    try {
      Peer peer = new Peer(this, worker, id, address, buffers);
      peers.add(peer);
      driver.wake();
      return peer;
    } catch (IOException e) {
      buffers.free();
      throw e;
    }
  }

  /** Not every transport raises an event when a send that had to wait can go. */
  void onSendPending() {
    driver.wake();
  }

  /** May be called from inside UCX, so the peer is dropped later. */
  void onPeerFailing() {
    peerFailing = true;
    driver.wake();
  }

  private void drop(Peer peer) {
    peers.remove(peer);
    peer.disconnect();
    disconnected.add(peer);
    links.all().forEach(link -> link.onPeerLost(peer));
  }

  /** Breaks the links that the peer has opened so far. */
  void breakLinksWith(Peer peer) {
    links.all().stream().filter(UcxLink::isOpened).forEach(link -> link.onPeerLost(peer));
  }

  /** Without the lock, once a second. */
  void onTick() {
    List<UcxLink> all;
    enter();
    try {
      if (stopped) {
        return;
      }
      catchUp();
      peers.forEach(peer -> peer.onTick(timeoutSeconds));
      disconnected.removeIf(Peer::tryFree);
      all = links.all();
    } finally {
      leave();
    }
    all.forEach(UcxLink::onTick);
  }

  /**
   * Without the lock, once no shutdown hook can be waiting for I/O. The kernel closes sockets only
   * after the program's threads are gone, so those threads must not see the close at exit.
   */
  void freezeAndFlushAtExit() {
    enter();
    try {
      links.all().forEach(UcxLink::freeze);
    } finally {
      leave();
    }
    flushAtExit();
  }

  /**
   * Without the lock, as the process's last act: closes every link, as the kernel closes sockets,
   * and waits until the peers have all the bytes. Then nothing calls UCX, whose destructors follow.
   */
  void flushAtExit() {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
    while (!tryStop(System.nanoTime() - deadline > 0)) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  private boolean tryStop(boolean overdue) {
    enter();
    try {
      catchUp();
      links.all().forEach(UcxLink::closeAtExit);
      long unflushed = links.all().stream().filter(link -> !link.isFlushed()).count();
      if (unflushed > 0 && !overdue) {
        return false;
      }
      if (unflushed > 0) {
        services
            .log()
            .warn(unflushed + " fabric connections were reset at exit, with bytes undelivered");
      }
      stopped = true;
      return true;
    } finally {
      leave();
    }
  }
}
