package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.service.RendezvousFolder;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Device;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.format.Source;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Upgrades connections between network namespaces of one host. A client shows its address in the
 * rendezvous folder and waits. The server asks each process that shows it, and the one that holds
 * the connection answers. The two then shake hands as neighbours do.
 */
public final class FolderDevice implements Device {
  private static final long PATIENCE_MILLIS = 5000;

  /** With a fabric that reaches the peer too. It covers a fresh JVM's loading of the bindings. */
  private static final long SHORT_PATIENCE_MILLIS = 1000;

  /** A shorter silence says nothing of the peer. */
  static final long ANSWER_MILLIS = 300;

  private static final int MOST_REACHED = 4096;

  final ShmDevice shm;
  final Sessions sessions;
  final OpenConnections open;
  final FolderIndex index;

  private final RendezvousFolder folder;
  private final Map<InetAddress, FolderListener> listeners = new HashMap<>();
  private final Map<Connection, WaitingClient> clients = new HashMap<>();
  private final Map<Connection, ClientSearch> searches = new HashMap<>();
  private final Set<Path> reached = new HashSet<>();
  private boolean swept;
  private boolean complained;

  /** One attempt of a client's. */
  static final class WaitingClient {
    /** The server that has been told "found". Its question may come again, but no other's. */
    @Nullable UUID claimant;
  }

  public FolderDevice(ShmDevice shm, RendezvousFolder folder, OpenConnections open) {
    this.shm = shm;
    this.folder = folder;
    this.open = open;
    sessions = shm.sessions();
    index = new FolderIndex(folder.path());
  }

  @Override
  public @Nullable Meeting meetKnownPeer(Connection connection) {
    return shm.knownPeers(true).meet(connection);
  }

  /** It comes after the device for this namespace's own addresses. */
  @Override
  public boolean reaches(Connection connection) {
    return true;
  }

  @Override
  public void upgrade(Connection connection) throws IOException {
    String obstacle = folder.obstacle();
    long patience = connection.hasOtherDevice() ? SHORT_PATIENCE_MILLIS : PATIENCE_MILLIS;
    if (obstacle != null) {
      complain(obstacle);
      connection.passOn(Reason.RENDEZVOUS_UNUSABLE);
    } else if (connection.isClient()) {
      sessions.start();
      awaitServer(connection, patience);
    } else {
      ClientSearch search = new ClientSearch(this, connection);
      searches.put(connection, search);
      search.begin(patience);
    }
  }

  private void awaitServer(Connection connection, long patience) {
    try {
      show(connection.localAddress().getAddress());
    } catch (IOException e) {
      connection.passOn(explain(e));
      return;
    }
    WaitingClient client = new WaitingClient();
    clients.put(connection, client);
    // In steps, so that no timer keeps a closed connection for long.
    sessions.services().loop().after(ANSWER_MILLIS, () -> onSilence(connection, client, patience));
  }

  private void onSilence(Connection connection, WaitingClient client, long patience) {
    if (clients.get(connection) != client) {
      return;
    }
    long left = patience - ANSWER_MILLIS;
    if (left > 0) {
      connection.explain(reasonForSilence(connection));
      sessions.services().loop().after(ANSWER_MILLIS, () -> onSilence(connection, client, left));
    } else {
      clients.remove(connection);
      endAttempt(connection, reasonForSilence(connection));
    }
  }

  /** The likeliest cause may be a bystander's, so it is shown, but does not prevent a retry. */
  static void endAttempt(Connection connection, Reason likeliest) {
    boolean isLastDevice = !connection.hasOtherDevice();
    connection.passOn(Reason.PEER_NOT_FOUND);
    if (isLastDevice) {
      connection.explain(likeliest);
    }
  }

  /** A process's socket stands for one address of its, so one probe settles where that is. */
  boolean mustProbe(Path socket) {
    return sessions.services().settings().get(Setting.RENDEZVOUS_PROBE)
        && !reached.contains(socket);
  }

  void onReached(Path socket) {
    if (reached.size() == MOST_REACHED) {
      reached.clear();
    }
    reached.add(socket);
  }

  private Reason reasonForSilence(Connection connection) {
    FolderListener listener = listeners.get(connection.localAddress().getAddress());
    Reason refused = listener == null ? null : listener.latestRefusal();
    return connection.fingerprint() == null
        ? Reason.UNPROVEN_PEER
        : Objects.requireNonNullElse(refused, Reason.PEER_NOT_FOUND);
  }

  private void show(InetAddress address) throws IOException {
    FolderListener listener = listeners.get(address);
    if (listener != null && listener.isShown()) {
      return;
    }
    if (listener != null) {
      listeners.remove(address);
      listener.close();
    } else if (!swept) {
      swept = true;
      index.sweep(sessions.linux());
    }
    listeners.put(
        address, new FolderListener(this, index.newSocket(address, sessions.linux().randomLong())));
  }

  /** For a failure to use the folder. */
  Reason explain(IOException failure) {
    if (Refusal.causedBy(failure) == Refusal.DESCRIPTORS) {
      return Reason.NO_DESCRIPTORS;
    }
    complain("Cannot use " + folder.path() + ": " + failure);
    return Reason.RENDEZVOUS_UNUSABLE;
  }

  private void complain(String sentence) {
    if (!complained) {
      complained = true;
      Services services = sessions.services();
      services
          .tracer()
          .errors()
          .note(null, Reason.RENDEZVOUS_UNUSABLE.key(), Source.UNKNOWN, sentence);
      services.log().warn("connections to other containers stay on the kernel. " + sentence);
    }
  }

  @Nullable WaitingClient waiting(Connection connection) {
    return clients.get(connection);
  }

  /** Returns false if the client was not waiting. */
  boolean stopWaiting(Connection connection) {
    return clients.remove(connection) != null;
  }

  void forget(Connection connection, ClientSearch search) {
    searches.remove(connection, search);
  }

  @Override
  public void withdraw(Connection connection) {
    clients.remove(connection);
    ClientSearch search = searches.get(connection);
    if (search != null) {
      search.close();
    }
  }
}
