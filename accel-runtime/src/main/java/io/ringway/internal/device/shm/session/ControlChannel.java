package io.ringway.internal.device.shm.session;

import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.Linux;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.trace.Heading;
import io.ringway.internal.trace.Tracer;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Whole messages over a control socket, on the service thread. It never waits for the peer. */
public final class ControlChannel {
  static final int NO_FD = -1;

  private static final int MAX_QUEUED_MESSAGES = 16_384;
  private static final int MESSAGES_PER_TURN = 64;

  interface Listener {
    /** The descriptor, or {@link #NO_FD}, is closed when this returns. */
    void onMessage(ControlMessage message, int fd) throws IOException;

    /** The peer has closed the socket, or died. */
    void onEnd();

    /** The peer may be alive, but the conversation cannot go on. The socket is still open. */
    void onFailure(IOException cause);
  }

  private record Outgoing(ByteBuffer bytes, int fd) {}

  private final Linux linux;
  private final ServiceLoop loop;
  private final Tracer tracer;
  private final ControlSocket socket;
  private final ByteBuffer incoming = ByteBuffer.allocate(ControlCodec.MESSAGE_BYTES);
  private final Queue<Outgoing> outgoing = new ArrayDeque<>();

  private Listener listener;
  private int incomingFd = NO_FD;
  private boolean awaitsRoom;
  private boolean closed;

  /** Takes over the socket, even if it throws. */
  ControlChannel(Linux linux, Services services, ControlSocket socket, Listener listener)
      throws IOException {
    this.linux = linux;
    loop = services.loop();
    tracer = services.tracer();
    this.socket = socket;
    this.listener = listener;
    try {
      loop.watch(socket.fd(), this::onReady);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  ControlSocket socket() {
    return socket;
  }

  void handOver(Listener next) {
    listener = next;
  }

  /** Keeps an error entry that names the peer. Comes before {@link #close}. */
  void noteError(@Nullable SocketSlot about, String syndrome, @Nullable String detail) {
    tracer.errors().note(about, syndrome, Source.unix(socket.peerName()), peer() + ": " + detail);
  }

  private String peer() {
    return "pid=" + socket.peerPid() + " uid=" + Integer.toUnsignedString(socket.peerUid());
  }

  private void trace(Heading heading, Object message) {
    if (tracer.logsControl()) {
      tracer.control(heading, "shm " + peer(), ControlCodec.MESSAGE_BYTES, message);
    }
  }

  public void send(ControlMessage message) {
    send(message, NO_FD);
  }

  /** Takes over the descriptor. A failure reaches the listener later, never from in here. */
  public void send(ControlMessage message, int fd) {
    if (closed) {
      closeFd(fd);
      return;
    }
    trace(Heading.TX, message);
    outgoing.add(new Outgoing(ControlCodec.encode(message), fd));
    try {
      if (outgoing.size() > MAX_QUEUED_MESSAGES) {
        throw new ProtocolException("the peer does not read its control socket");
      }
      flush();
    } catch (IOException e) {
      loop.execute(() -> failAfterReading(e));
    }
  }

  /** A failed send most often means a dead peer, and reading is what tells. */
  private void failAfterReading(IOException cause) {
    try {
      while (!closed && receiveOne()) {
        // Its last messages still count.
      }
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    if (!closed) {
      listener.onFailure(cause);
    }
  }

  private void flush() throws IOException {
    while (!outgoing.isEmpty()) {
      Outgoing next = outgoing.element();
      if (sendSome(next) == 0) {
        break;
      }
      if (!next.bytes.hasRemaining()) {
        closeFd(outgoing.remove().fd);
      }
    }
    if (awaitsRoom == outgoing.isEmpty()) {
      awaitsRoom = !awaitsRoom;
      loop.watchWritable(socket.fd(), awaitsRoom);
    }
  }

  private int sendSome(Outgoing message) throws IOException {
    if (message.fd != NO_FD && message.bytes.position() == 0) {
      try {
        return socket.send(message.bytes, new int[] {message.fd});
      } catch (ErrnoException e) {
        // Paused peers can use up the descriptors that a user may have in transit. This peer then
        // does without, as it does when it has no room for one.
        if (e.errno() != ErrnoException.ETOOMANYREFS) {
          throw e;
        }
      }
    }
    return socket.send(message.bytes, new int[0]);
  }

  private void onReady() {
    try {
      for (int i = 0; i < MESSAGES_PER_TURN && !closed && receiveOne(); i++) {
        // Bounded, so that one talkative peer does not starve the rest.
      }
    } catch (IOException e) {
      if (!closed) {
        listener.onFailure(e);
      }
    }
    try {
      if (!closed) {
        flush();
      }
    } catch (IOException e) {
      failAfterReading(e);
    }
  }

  /** Reads no further than one message, so that a descriptor belongs to the message it rode on. */
  private boolean receiveOne() throws IOException {
    int read = socket.receive(incoming, this::keepFd);
    if (read < 0) {
      listener.onEnd();
      close();
    } else if (!incoming.hasRemaining()) {
      int fd = incomingFd;
      incomingFd = NO_FD;
      try {
        listener.onMessage(decode(), fd);
      } finally {
        incoming.clear();
        closeFd(fd);
      }
    }
    return read > 0;
  }

  private ControlMessage decode() throws ProtocolException {
    try {
      ControlMessage message = ControlCodec.decode(incoming.flip());
      trace(Heading.RX, message);
      return message;
    } catch (ProtocolException e) {
      trace(Heading.RX, "malformed: " + e.getMessage());
      throw e;
    }
  }

  private void keepFd(int fd) {
    closeFd(incomingFd);
    incomingFd = fd;
  }

  void close() {
    if (closed) {
      return;
    }
    closed = true;
    loop.unwatch(socket.fd());
    socket.close();
    keepFd(NO_FD);
    while (!outgoing.isEmpty()) {
      closeFd(outgoing.remove().fd);
    }
  }

  private void closeFd(int fd) {
    if (fd != NO_FD) {
      linux.close(fd);
    }
  }
}
