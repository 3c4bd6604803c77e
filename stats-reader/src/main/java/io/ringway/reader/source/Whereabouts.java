package io.ringway.reader.source;

import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Tells a peer in another network namespace of this host from one on another host. A process cannot
 * do that from inside its container, but a reader that sees other segments or /proc often can.
 */
public final class Whereabouts {
  public enum Place {
    THIS_HOST,
    ANOTHER_HOST,
    UNKNOWN
  }

  /**
   * Where one peer is.
   *
   * @param words where the peer is and what is missing, or empty if that is unknown
   */
  public record Finding(String reason, Peer peer, Place place, String words) {}

  /** An open socket of another process. */
  private record End(Found process, Row socket) {}

  private static final Set<String> REASONS =
      Set.of(Reason.REMOTE_PEER.key(), Reason.PEER_NOT_FOUND.key());
  private static final String MOUNT = "at /run/ringway, or name it in ringway.rendezvous.dir.";
  private static final String UDP = "UDP between namespaces stays on the kernel.";

  private final List<Row> sockets;
  private final Map<InetSocketAddress, List<End>> endsByRemote = new HashMap<>();
  private final HostAddresses addresses;

  private Whereabouts(Found subject, Snapshot snapshot, List<Found> neighbours) {
    sockets = snapshot.openRows(Scope.SOCKET);
    addresses = new HostAddresses(subject.hostPid());
    for (Found other : neighbours) {
      if (!other.file().status().key().equals(subject.file().status().key())) {
        addEnds(other);
      }
    }
  }

  /** One finding for each peer whose reason leaves open where it is. */
  public static List<Finding> of(
      Found subject, Snapshot snapshot, Supplier<List<Found>> neighbours) {
    List<ReasonTally> reasons =
        snapshot.reasons().stream().filter(reason -> REASONS.contains(reason.key())).toList();
    // A copy may be from another host, and a dead process's peers may have moved since.
    boolean here = subject.hostPid().isPresent() || subject.file().isLocked();
    Whereabouts search =
        here && !reasons.isEmpty() ? new Whereabouts(subject, snapshot, neighbours.get()) : null;
    List<Finding> findings = new ArrayList<>();
    for (ReasonTally reason : reasons) {
      for (Peer peer : reason.peers()) {
        findings.add(
            search == null || peer.address().isEmpty()
                ? new Finding(reason.key(), peer, Place.UNKNOWN, "")
                : search.find(reason.key(), peer));
      }
    }
    return findings;
  }

  private void addEnds(Found other) {
    try {
      for (Row socket : other.read().openRows(Scope.SOCKET)) {
        if (socket.remote() != null) {
          endsByRemote
              .computeIfAbsent(socket.remote(), unused -> new ArrayList<>())
              .add(new End(other, socket));
        }
      }
    } catch (Failure ignored) {
      // "list" names a damaged segment.
    }
  }

  private Finding find(String reason, Peer peer) {
    List<Row> open = sockets.stream().filter(row -> isWith(row, reason, peer)).toList();
    boolean tcp = peer.protocol().equals("tcp");
    OptionalLong holder = addresses.holder(HostAddresses.host(peer.address()));
    // Behind DNAT only the client's address is the same at both ends.
    boolean mayBeTranslated = tcp && peer.localPort() == 0 && holder.isEmpty();
    End end = otherEnd(open, mayBeTranslated).orElse(null);
    if (end != null) {
      String words =
          "On this host, in another network namespace: "
              + end.process().title()
              + " holds the other end. "
              + (tcp ? missing(reason, end.socket().reason()) : UDP);
      return new Finding(reason, peer, Place.THIS_HOST, words);
    } else if (holder.isPresent()) {
      String words =
          "On this host: the network namespace of pid "
              + holder.getAsLong()
              + " has that address. "
              + (tcp ? "Run the peer with Ringway, and mount one folder in both " + MOUNT : UDP);
      return new Finding(reason, peer, Place.THIS_HOST, words);
    } else if (addresses.isComplete() && !open.isEmpty()) {
      String words =
          "On another host, unless NAT stands for it: no process of this one has that address. "
              + (tcp
                  ? "List its network in ringway.fabric.networks."
                  : "List the interface in ringway.xdp.interfaces.");
      return new Finding(reason, peer, Place.ANOTHER_HOST, words);
    }
    return new Finding(reason, peer, Place.UNKNOWN, "");
  }

  private static boolean isWith(Row socket, String reason, Peer peer) {
    InetSocketAddress local = socket.local();
    return socket.reason().equals(reason)
        && socket.protocol().equals(peer.protocol())
        && local != null
        && (peer.localPort() == 0 || peer.localPort() == local.getPort())
        && Peer.of(peer.protocol(), socket.remote(), peer.localPort(), 0, 0)
            .address()
            .equals(peer.address());
  }

  /** Networks may share a subnet, so a socket that two could be the other end of has none. */
  private Optional<End> otherEnd(List<Row> open, boolean mayBeTranslated) {
    for (Row socket : open) {
      List<End> ends = new ArrayList<>(endsByRemote.getOrDefault(socket.local(), List.of()));
      ends.removeIf(end -> !end.socket().protocol().equals(socket.protocol()));
      String remote = Text.address(socket.remote());
      List<End> mirrors =
          ends.stream().filter(end -> Text.address(end.socket().local()).equals(remote)).toList();
      List<End> candidates = mirrors.isEmpty() && mayBeTranslated ? ends : mirrors;
      if (candidates.size() == 1) {
        return Optional.of(candidates.get(0));
      }
    }
    return Optional.empty();
  }

  /** An end that has no rendezvous folder shows remote_peer. */
  private static String missing(String ours, String theirs) {
    String noFolder = Reason.REMOTE_PEER.key();
    if (ours.equals(noFolder)) {
      return theirs.equals(noFolder)
          ? "Neither has a rendezvous folder: mount one in both " + MOUNT
          : "This process has no rendezvous folder: mount the same one as the peer " + MOUNT;
    } else if (theirs.equals(noFolder)) {
      return "The peer has no rendezvous folder: mount this process's there " + MOUNT;
    } else if (theirs.equals(Reason.PEER_NOT_FOUND.key())) {
      return "Each has a rendezvous folder, but they did not meet: mount the same one in both "
          + MOUNT;
    }
    return "It shows " + theirs + ": run explain on it.";
  }
}
