package io.ringway.internal.spi;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The connections that may lead to another network namespace, by their client's address and port.
 * All are here, upgrading or not, since any could be mistaken for another. Any thread may call it.
 */
public final class OpenConnections {
  private final Map<InetSocketAddress, List<Connection>> byClient = new HashMap<>();

  public synchronized void add(Connection connection) {
    List<Connection> known =
        new ArrayList<>(byClient.getOrDefault(connection.clientAddress(), List.of()));
    known.add(connection);
    byClient.put(connection.clientAddress(), known);
  }

  public synchronized void remove(Connection connection) {
    List<Connection> known =
        new ArrayList<>(byClient.getOrDefault(connection.clientAddress(), List.of()));
    known.remove(connection);
    if (known.isEmpty()) {
      byClient.remove(connection.clientAddress());
    } else {
      byClient.put(connection.clientAddress(), known);
    }
  }

  /** This process's client ends, or else its server ends, that could have begun with this SYN. */
  public List<Connection> beginningLike(Fingerprint fingerprint, boolean clients) {
    List<Connection> alike = new ArrayList<>();
    for (Connection connection : from(fingerprint.client())) {
      Fingerprint own = connection.isClient() == clients ? connection.fingerprint() : null;
      if (own != null && own.beginsLike(fingerprint)) {
        alike.add(connection);
      }
    }
    return alike;
  }

  /** Null if the connection has none, or if another of this process's could be taken for it. */
  public @Nullable Fingerprint uniqueFingerprint(Connection connection) {
    Fingerprint own = connection.fingerprint();
    boolean alone =
        own == null
            || from(own.client()).size() == 1
            || beginningLike(own, connection.isClient()).size() == 1;
    return alone ? own : null;
  }

  private synchronized List<Connection> from(InetSocketAddress client) {
    return byClient.getOrDefault(client, List.of());
  }
}
