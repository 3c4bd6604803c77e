package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.arena.OfferTable;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Fingerprint;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Guesses, from earlier connections, which process holds the other end of a new one, so that the
 * two can meet in their arena. A wrong guess costs a delay, and the {@link Handshake} then finds
 * the right process. The service thread remembers and forgets, and any thread may ask.
 */
final class KnownPeers {
  private static final int MOST_ADDRESSES = 4096;

  /** A server looks in the arena of each, several times for a connection. */
  private static final int MOST_CLIENTS_AT_ONE_ADDRESS = 32;

  private final Map<InetSocketAddress, Session> servers = new ConcurrentHashMap<>();
  private final Map<InetAddress, List<Session>> clients = new ConcurrentHashMap<>();

  private final @Nullable OpenConnections open;

  /** Given the open connections, it tells them apart by fingerprint, and otherwise by addresses. */
  KnownPeers(@Nullable OpenConnections open) {
    this.open = open;
  }

  void remember(Connection connection, Session session) {
    if (!session.arena().peersQueues().doesOwnerMeetInArena()) {
      return; // It waits at the name from the start, and a meeting would only delay the handshake.
    }
    if (servers.size() + clients.size() >= MOST_ADDRESSES) {
      servers.clear();
      clients.clear();
    }
    InetSocketAddress peer = connection.remoteAddress();
    if (connection.isClient()) {
      servers.put(peer, session);
      return;
    }
    List<Session> latestFirst = new ArrayList<>(List.of(session));
    for (Session other : clients.getOrDefault(peer.getAddress(), List.of())) {
      if (other != session && latestFirst.size() < MOST_CLIENTS_AT_ONE_ADDRESS) {
        latestFirst.add(other);
      }
    }
    clients.put(peer.getAddress(), latestFirst);
  }

  void forget(Session session) {
    servers.values().removeIf(known -> known == session);
    clients.replaceAll((address, known) -> known.stream().filter(s -> s != session).toList());
    clients.values().removeIf(List::isEmpty);
  }

  @Nullable Meeting meet(Connection connection) {
    if (connection.isClient()) {
      Session server = servers.get(connection.remoteAddress());
      OfferTable.Key key = server == null ? null : keyToOffer(connection);
      return server == null || key == null ? null : OfferedLink.post(server, connection, key);
    }
    List<Session> candidates = clients.get(connection.remoteAddress().getAddress());
    return candidates == null ? null : new AwaitedLink(candidates, connection, open);
  }

  private OfferTable.@Nullable Key keyToOffer(Connection connection) {
    if (open == null) {
      return new OfferTable.Key(connection.localAddress(), connection.remoteAddress());
    }
    Fingerprint fingerprint = open.uniqueFingerprint(connection);
    return fingerprint == null ? null : new OfferTable.Key(fingerprint);
  }
}
