package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.session.ControlMessage;
import io.ringway.internal.device.shm.session.ControlMessage.Ask;
import io.ringway.internal.device.shm.session.ControlMessage.Found;
import io.ringway.internal.device.shm.session.ControlMessage.Heard;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.device.shm.session.Rendezvous;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Fingerprint;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A server's search for the process that holds its connection's client, on the service thread. It
 * asks all that show the client's address, and goes on only if just one of them could be it. The
 * client may be a little behind, so the search is repeated at growing intervals.
 */
final class ClientSearch {
  private static final long FIRST_PAUSE_MILLIS = 2;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  /** Where nobody shows the address, the client is remote, or has its bindings still to load. */
  private static final long FIRST_LONG_PAUSE_MILLIS = 32;

  private static final int PROBES = 3;
  private static final long PROBE_MILLIS = 300;

  private final FolderDevice device;
  private final Sessions sessions;
  private final ServiceLoop loop;
  private final Connection connection;

  /**
   * The sockets of processes that may not be asked. One that declines is asked again, since a
   * client knows nothing of its connection until it has finished connecting.
   */
  private final Set<Path> ruledOut = new HashSet<>();

  private final List<Question> round = new ArrayList<>();
  private Reason reason = Reason.PEER_NOT_FOUND;
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private long deadlineNanos;
  private int unanswered;
  private boolean over;

  ClientSearch(FolderDevice device, Connection connection) {
    this.device = device;
    this.connection = connection;
    sessions = device.sessions;
    loop = sessions.services().loop();
  }

  void begin(long patienceMillis) {
    deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(patienceMillis);
    look();
  }

  private void look() {
    if (over) {
      return;
    }
    List<Path> sockets;
    try {
      sockets = new ArrayList<>(device.index.socketsOf(connection.remoteAddress().getAddress()));
    } catch (IOException e) {
      end(device.explain(e));
      return;
    }
    sockets.removeAll(ruledOut);
    if (sockets.isEmpty()) {
      pauseMillis = Math.max(pauseMillis, FIRST_LONG_PAUSE_MILLIS);
      lookAgain();
    } else {
      ask(sockets);
    }
  }

  private void lookAgain() {
    closeRound();
    if (millisLeft() <= 0) {
      close();
      FolderDevice.endAttempt(connection, reason);
      return;
    }
    if (pauseMillis >= FolderDevice.ANSWER_MILLIS / 4) {
      connection.explain(reason);
    }
    loop.after(pauseMillis, this::look);
    pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
  }

  private long millisLeft() {
    return TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
  }

  /** Gives up a round that a process has not answered in time. */
  private void expire(Question ofRound) {
    if (unanswered > 0 && round.contains(ofRound)) {
      reason = Reason.HANDSHAKE_FAILED;
      lookAgain();
    }
  }

  private void ask(List<Path> sockets) {
    try {
      sessions.start();
    } catch (IOException e) {
      end(ErrnoException.isOutOfDescriptors(e) ? Reason.NO_DESCRIPTORS : Reason.NATIVE_UNAVAILABLE);
      return;
    }
    Fingerprint own = device.open.uniqueFingerprint(connection);
    if (own == null) {
      end(Reason.UNPROVEN_PEER);
      return;
    }
    unanswered = sockets.size();
    for (Path socket : sockets) {
      round.add(new Question(socket));
    }
    Question first = round.get(0);
    loop.after(Math.max(millisLeft(), LONGEST_PAUSE_MILLIS), () -> expire(first));
    for (Question question : List.copyOf(round)) {
      question.put(own);
    }
  }

  private void decide() {
    List<Question> candidates = round.stream().filter(Question::couldBeTheClient).toList();
    boolean ambiguous =
        candidates.size() > 1 || round.stream().anyMatch(each -> each.refusal == Refusal.UNPROVEN);
    if (ambiguous) {
      candidates.forEach(Question::tellItIsUnproven);
      end(Reason.UNPROVEN_PEER);
    } else if (candidates.size() == 1
        && candidates.get(0).found
        && round.stream().allMatch(Question::isConclusive)) {
      probeOrJoin(candidates.get(0));
    } else {
      lookAgain();
    }
  }

  private void probeOrJoin(Question answered) {
    if (answered.probes) {
      probe(answered, PROBES);
    } else {
      join(answered);
    }
  }

  private void probe(Question answered, int triesLeft) {
    if (!round.contains(answered)) {
      return;
    }
    if (!answered.found) {
      lookAgain(); // The client has hung up meanwhile.
    } else if (triesLeft == 0) {
      answered.tellItIsUnproven();
      end(Reason.UNPROVEN_PEER);
    } else {
      answered.sendProbe();
      loop.after(PROBE_MILLIS, () -> probe(answered, triesLeft - 1));
    }
  }

  private void join(Question answered) {
    try {
      device.shm.join(connection, answered);
      close();
    } catch (IOException e) {
      reason = Refusal.causedBy(e).here;
      lookAgain();
    }
  }

  private void end(Reason why) {
    if (!over) {
      close();
      connection.passOn(why);
    }
  }

  void close() {
    over = true;
    closeRound();
    device.forget(connection, this);
  }

  private void closeRound() {
    round.forEach(Question::hangUp);
    round.clear();
  }

  /** What one process is asked, and what it has said. */
  private final class Question extends Rendezvous {
    private final Path socket;
    private final boolean probes;
    private int probePort;
    private long nonce;
    private boolean found;
    private boolean gone;
    private @Nullable Refusal refusal;

    Question(Path socket) {
      super(ClientSearch.this.sessions);
      this.socket = socket;
      probes = device.mustProbe(socket);
    }

    void put(Fingerprint own) {
      try {
        ControlSocket opened = device.index.connect(sessions.linux(), socket);
        if (opened == null) {
          gone = true;
          onAnswer();
        } else {
          open(opened);
          payForSocket();
          send(new Ask(sessions.processId(), own, probes));
        }
      } catch (IOException e) {
        onFailure(e);
      }
    }

    boolean couldBeTheClient() {
      return found || refusal == Refusal.NOT_YET;
    }

    boolean isConclusive() {
      return found || gone || refusal == Refusal.DECLINED || ruledOut.contains(socket);
    }

    @Override
    protected void onTrustedMessage(ControlMessage message, int fd) throws IOException {
      if (message instanceof Refuse refuse) {
        onRefusal(refuse.refusal(), refuse.refusal().atPeer);
      } else if (message instanceof Found answer && !found) {
        Fingerprint own = connection.fingerprint();
        if (own == null
            || !own.pairsWith(answer.fingerprint())
            || isAnotherPort(answer.dialled())) {
          throw new RefusedException(Refusal.DECLINED);
        }
        probePort = answer.probePort();
        found = true;
        onAnswer();
      } else if (message instanceof Heard heard && found) {
        if (nonce != 0 && heard.nonce() == nonce) {
          device.onReached(socket);
          join(this);
        }
      } else {
        throw new ProtocolException("unexpected " + message);
      }
    }

    /** With no DNAT between them, the two ends must agree on the server too. */
    private boolean isAnotherPort(InetSocketAddress dialled) {
      InetSocketAddress own = connection.localAddress();
      return dialled.getAddress().equals(own.getAddress()) && dialled.getPort() != own.getPort();
    }

    @Override
    public void onEnd() {
      onRefusal(Refusal.FAILED, Reason.HANDSHAKE_FAILED);
    }

    @Override
    public void onFailure(IOException cause) {
      Refusal own = Refusal.causedBy(cause);
      if (own == Refusal.UNTRUSTED) {
        refuse(connection.counters(), 0, cause); // Or the client would think that nobody came.
      } else {
        noteError(connection.counters(), cause);
      }
      onRefusal(own, own.here);
    }

    private void onRefusal(Refusal given, Reason why) {
      closeChannel();
      if (refusal != null || over) {
        return;
      }
      refusal = given;
      if (given == Refusal.UNTRUSTED || given == Refusal.VERSION) {
        ruledOut.add(socket);
      }
      // A client that is between its attempts must not hide what an earlier answer has shown.
      if (given != Refusal.DECLINED
          && (given != Refusal.NOT_YET || reason == Reason.PEER_NOT_FOUND)) {
        reason = why;
      }
      if (found) {
        found = false; // It has gone back on its answer, which is counted already.
      } else {
        onAnswer();
      }
    }

    private void onAnswer() {
      if (--unanswered == 0) {
        decide();
      }
    }

    void sendProbe() {
      try {
        nonce = nonce != 0 ? nonce : sessions.linux().randomLong();
        InetSocketAddress client =
            new InetSocketAddress(connection.remoteAddress().getAddress(), probePort);
        Probe.send(connection.localAddress().getAddress(), client, nonce);
      } catch (IOException refusedByFirewall) {
        // The outcome is that of any other loss.
      }
    }

    void tellItIsUnproven() {
      if (found) {
        send(new Refuse(0, Refusal.UNPROVEN));
      }
    }

    void hangUp() {
      closeChannel();
    }
  }
}
