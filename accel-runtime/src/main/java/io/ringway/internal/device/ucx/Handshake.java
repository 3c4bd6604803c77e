package io.ringway.internal.device.ucx;

import io.ringway.internal.spi.Connection;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.trace.Heading;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * One end's way to a link; both ends do the same. It repeats a {@link Greeting} until one comes
 * back with its nonce, then sends OPEN over UCX, and attaches the link once the peer's OPEN shows
 * that the fabric works. Whatever goes wrong before that leaves the connection on the kernel.
 */
final class Handshake {
  private static final long FIRST_PAUSE_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  /** Counted in pauses, so that time in which this process stood still is not counted. */
  private static final long PATIENCE_MILLIS = 5000;

  private final UcxDevice device;
  private final UcxDevice.Started started;
  private final Fabric fabric;
  private final Connection connection;
  private final UcxLink link;
  private final UUID nonce = UUID.randomUUID();

  private UUID echo = Greeting.NO_ECHO;
  private boolean proved;
  private boolean over;
  private long waitedMillis;

  /** The best explanation so far, should time run out. */
  private Reason suspicion = Reason.FABRIC_UNANSWERED;

  Handshake(UcxDevice device, UcxDevice.Started started, Connection connection) {
    this.device = device;
    this.started = started;
    this.connection = connection;
    fabric = started.fabric();
    fabric.enter();
    try {
      link = new UcxLink(fabric, connection, this::onLinkEvent);
      fabric.links().add(link);
    } finally {
      fabric.leave();
    }
  }

  InetSocketAddress local() {
    return connection.localAddress();
  }

  InetSocketAddress remote() {
    return connection.remoteAddress();
  }

  void repeat() {
    if (over) {
      return;
    }
    if (waitedMillis >= PATIENCE_MILLIS) {
      fail(suspicion);
      return;
    }
    greet();
    long pause = Math.min(FIRST_PAUSE_MILLIS + waitedMillis, LONGEST_PAUSE_MILLIS);
    waitedMillis += pause;
    fabric.services().loop().after(pause, this::repeat);
  }

  private void greet() {
    // The address goes only to an end that has shown a signed greeting.
    byte[] address = echo.equals(Greeting.NO_ECHO) ? new byte[0] : started.ucxAddress();
    Greeting greeting = new Greeting(proved, nonce, echo, fabric.processId(), link.id(), address);
    ByteBuffer datagram = greeting.seal(started.mac(), local(), remote());
    trace(Heading.TX, datagram.remaining(), greeting);
    try {
      started.rendezvous().send(this, datagram);
    } catch (BindException e) {
      suspect(Reason.FABRIC_PORT_TAKEN);
    } catch (IOException ignored) {
      // A firewall on this host refuses the send. It is tried again, like a lost one.
    }
  }

  void onDatagram(byte[] datagram) {
    Greeting greeting;
    try {
      greeting = Greeting.open(datagram, started.mac(), remote(), local());
    } catch (Greeting.Rejected e) {
      trace(Heading.RX, datagram.length, "fabric greeting rejected: " + e.reason.key());
      // Anyone could have sent it, so it ends nothing.
      if (e.reason != Reason.FABRIC_UNANSWERED && e.reason != suspicion) {
        fabric
            .services()
            .tracer()
            .errors()
            .note(connection.counters(), e.reason.key(), Source.of(remote()), "greeting refused");
      }
      suspect(e.reason);
      return;
    }
    trace(Heading.RX, datagram.length, greeting);
    if (!proved) {
      // Without our nonce it may be a replay: it earns an answer, and nothing in it is used.
      echo = greeting.nonce();
      if (greeting.echo().equals(nonce)) {
        onProof(greeting);
      }
    }
    if (!over && !greeting.satisfied() && greeting.nonce().equals(echo)) {
      greet();
    }
    onLinkEvent();
  }

  private void trace(Heading heading, int length, Object message) {
    fabric.services().tracer().control(heading, Text.address(remote()), length, message);
  }

  private void suspect(Reason reason) {
    if (!proved && reason != Reason.FABRIC_UNANSWERED) {
      suspicion = reason;
    }
  }

  private void onProof(Greeting greeting) {
    // The peer may be speaking of a newer connection between the same ports.
    if (!connection.testDescriptor(fabric.linux()::isConnected)) {
      fail(Reason.HANDSHAKE_FAILED);
      return;
    }
    proved = true;
    suspicion = Reason.FABRIC_UNREACHABLE;
    waitedMillis = 0;
    Reason outcome = open(greeting);
    if (outcome != Reason.NONE) {
      greet(); // So that the peer comes to the same conclusion.
      fail(outcome);
    }
  }

  private Reason open(Greeting greeting) {
    fabric.enter();
    try {
      Peer peer = fabric.peer(greeting.processId(), greeting.ucxAddress());
      if (peer == null) {
        return Reason.MEMORY_LIMIT;
      }
      if (peer.isDormant()) {
        return Reason.FABRIC_UNREACHABLE;
      }
      link.open(peer, greeting.linkId());
      return Reason.NONE;
    } catch (IOException e) {
      return Reason.FABRIC_UNREACHABLE;
    } finally {
      fabric.leave();
    }
  }

  private void onLinkEvent() {
    if (over) {
      return;
    }
    if (link.isBroken()) {
      fail(link.isOpened() ? Reason.HANDSHAKE_FAILED : Reason.FABRIC_UNREACHABLE);
    } else if (proved && link.isOpened()) {
      end();
      if (!link.attach()) {
        decline();
      }
    }
  }

  private void fail(Reason reason) {
    withdraw();
    connection.fallBack(reason);
  }

  void withdraw() {
    end();
    decline();
  }

  private void end() {
    over = true;
    started.rendezvous().leave(this);
    device.forget(connection);
  }

  private void decline() {
    fabric.enter();
    try {
      link.decline();
    } finally {
      fabric.leave();
    }
  }
}
