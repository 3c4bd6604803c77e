package io.ringway.internal.device.shm.datagram;

import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RendezvousName;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds the name at which senders find one socket, while it may take rings. Service thread. */
final class DatagramListener {
  private static final long RETRY_MILLIS = 100;
  private static final int MAX_RETRIES = 50;

  private final ShmDatagramPort port;
  private final ShmDatagramDevice device;
  private boolean wanted;
  private boolean paidFor;
  private int retries;
  private @Nullable String name;
  private @Nullable ControlListener listener;

  DatagramListener(ShmDatagramPort port) {
    this.port = port;
    device = port.device();
    wanted = device.isEager();
  }

  /** A socket that hears from remote hosts alone loads no native code and takes no descriptor. */
  void considerSenders() {
    if (!wanted && port.barredBy() == null) {
      Reason reason = Reason.REMOTE_PEER;
      Map<InetAddress, Boolean> isLocal = new HashMap<>();
      for (InetSocketAddress sender : port.socket().recentSenders()) {
        if (!wanted && isLocal.computeIfAbsent(sender.getAddress(), Sessions::isLocal)) {
          wanted = port.rulesAllow(sender);
          reason = wanted ? Reason.PLAIN_PEER : Reason.EXCLUDED_BY_RULE;
        }
      }
      port.socket().explain(reason);
    }
    update();
  }

  void update() {
    String due =
        wanted && port.barredBy() == null && !port.isClosed()
            ? RendezvousName.ofReceiver(port.socket().binding().local())
            : null;
    if (!Objects.equals(due, name)) {
      close();
      if (due != null) {
        open(due);
      }
    }
  }

  private void open(String due) {
    try {
      device.sessions().start();
    } catch (IOException e) {
      port.socket().explain(device.explainLoadFailure(e));
      return;
    }
    try {
      device.sessions().descriptors().takeForName();
      paidFor = true;
      ControlListener opened = device.sessions().linux().listen(due);
      if (opened == null) {
        close();
        retryLater(); // The port's last owner has yet to let go of the name.
        return;
      }
      listener = opened;
      name = due;
      retries = 0;
      device.loop().watch(opened.fd(), this::onVisitor);
    } catch (IOException e) {
      giveUpFor(e);
    }
  }

  private void onVisitor() {
    try {
      ControlSocket socket = listener == null ? null : listener.accept();
      if (socket != null) {
        new RingAdmission(port).begin(socket);
      }
    } catch (IOException e) {
      giveUpFor(e);
    }
  }

  /** A visitor that cannot be accepted would keep the service thread spinning. */
  private void giveUpFor(IOException cause) {
    close();
    port.socket().explain(Refusal.causedBy(cause).here);
    retryLater();
  }

  private void retryLater() {
    if (retries < MAX_RETRIES) {
      device.loop().after(RETRY_MILLIS * ++retries, this::update);
    }
  }

  private void close() {
    if (listener != null) {
      device.loop().unwatch(listener.fd());
      listener.close();
    }
    if (paidFor) {
      device.sessions().descriptors().release(1);
    }
    paidFor = false;
    listener = null;
    name = null;
  }
}
