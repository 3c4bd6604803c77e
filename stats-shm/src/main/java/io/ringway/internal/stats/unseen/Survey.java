package io.ringway.internal.stats.unseen;

import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Carried;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.PeerTally;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.unseen.HeldSockets.Ports;
import io.ringway.internal.stats.unseen.TcpDump.Connection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One look at the open TCP connections of a process that Ringway does not carry.
 *
 * <p>A carried connection exists in the kernel before Ringway lists it, and after Ringway has let
 * it go. Three rules keep it out all the same. A connection counts only once the program has read
 * or written on it, and Ringway lists its own before that. The list is read after the kernel's
 * figures. And the process must still hold the connection after that.
 *
 * @param sockets by inode
 * @param gap why some or all could not be counted, or empty
 */
public record Survey(String reason, String advice, Map<Long, Peer> sockets, String gap) {
  /** Reads afresh what Ringway carries. */
  public interface CarriedSource {
    Carried read() throws IOException;
  }

  public static Survey impossible(String gap) {
    return new Survey("", "", Map.of(), gap);
  }

  /**
   * Uses {@code diag} only if there is a connection to measure.
   *
   * @param process its folder in /proc
   */
  public static Survey of(Path process, CarriedSource source, DiagSocket diag) {
    HeldSockets held;
    try {
      held = new HeldSockets(process);
    } catch (IOException e) {
      return impossible("its sockets cannot be read from " + process + ": " + Text.cause(e));
    }
    try {
      return of(held, source, diag);
    } catch (IOException e) {
      return impossible(Text.cause(e));
    }
  }

  private static Survey of(HeldSockets held, CarriedSource source, DiagSocket diag)
      throws IOException {
    Carried carried = source.read();
    if (!carried.gap().isEmpty()) {
      return impossible(carried.gap());
    }
    List<Connection> suspects = measure(held, carried, diag);
    if (!suspects.isEmpty()) {
      carried = source.read();
    }
    if (!carried.gap().isEmpty()) {
      return impossible(carried.gap());
    }
    // The JDK shuts a closed channel's output, and keeps it open until its selector next runs.
    boolean shutMayBeCarried = carried.mayHaveForgotten();
    Map<Long, Peer> sockets = new HashMap<>();
    String gap = "";
    for (Connection suspect : suspects) {
      int port = suspect.local().getPort();
      if (suspect.bytes() <= 0
          || carried.has(port, suspect.remote().getPort())
          || (suspect.outputShut() && shutMayBeCarried)
          || !held.isStillHeld(suspect.inode())) {
        continue;
      }
      if (carried.fabricOnTcp() && !suspect.remote().getAddress().isLoopbackAddress()) {
        gap = "those with other hosts cannot be told from the fabric's own TCP connections";
      } else {
        int localPort = held.listeningPorts.contains(port) ? port : 0;
        sockets.put(
            suspect.inode(), Peer.of("tcp", suspect.remote(), localPort, 1, suspect.bytes()));
      }
    }
    return new Survey(carried.reason(), carried.advice(), sockets, gap);
  }

  private static List<Connection> measure(HeldSockets held, Carried carried, DiagSocket diag)
      throws IOException {
    List<Connection> measured = new ArrayList<>();
    for (int family : new int[] {TcpDump.AF_INET, TcpDump.AF_INET6}) {
      Set<Long> inodes = new HashSet<>();
      for (Ports ports : held.connections) {
        if (ports.family() == family && !carried.has(ports.local(), ports.remote())) {
          inodes.add(ports.inode());
        }
      }
      if (!inodes.isEmpty()) {
        measured.addAll(TcpDump.of(diag, family, inodes));
      }
    }
    return measured;
  }

  /** The one reason of these sockets, or none if there are no sockets. */
  public List<ReasonTally> reasons() {
    return tally(sockets.values());
  }

  List<ReasonTally> tally(Collection<Peer> all) {
    PeerTally peers = new PeerTally();
    all.forEach(peers::add);
    long count = all.stream().mapToLong(Peer::sockets).sum();
    long bytes = all.stream().mapToLong(Peer::kernelBytes).sum();
    return count == 0
        ? List.of()
        : List.of(new ReasonTally(reason, advice, count, bytes, peers.largest()));
  }
}
