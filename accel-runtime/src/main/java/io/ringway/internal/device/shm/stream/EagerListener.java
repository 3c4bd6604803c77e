package io.ringway.internal.device.shm.stream;

import io.ringway.internal.device.shm.session.RendezvousName;
import io.ringway.internal.device.shm.session.Sessions;
import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.service.ServiceLoop;
import java.io.IOException;
import java.net.InetSocketAddress;

/**
 * The name that a listener holds under {@code ringway.upgrade=eager}. By it a client knows that its
 * first write will not wait in vain. Nothing is said there. Used by the service thread.
 */
final class EagerListener {
  private final ServiceLoop loop;
  private final ControlListener name;
  private boolean held = true;

  private EagerListener(ServiceLoop loop, ControlListener name) {
    this.loop = loop;
    this.name = name;
  }

  /** Returns what gives the name up. Of listeners that share a port, the first holds it. */
  static Runnable advertise(Sessions sessions, InetSocketAddress listener) throws IOException {
    ControlListener name = sessions.linux().listen(RendezvousName.ofListener(listener));
    if (name == null) {
      return () -> {};
    }
    EagerListener advertised = new EagerListener(sessions.services().loop(), name);
    try {
      advertised.loop.watch(name.fd(), advertised::onVisitor);
    } catch (IOException e) {
      name.close();
      throw e;
    }
    return advertised::withdraw;
  }

  static boolean isAt(Sessions sessions, InetSocketAddress address) {
    for (String candidate : RendezvousName.accepting(address)) {
      try (ControlSocket holder = sessions.linux().connect(candidate)) {
        if (holder != null) {
          return sessions.trusts(holder.peerUid());
        }
      } catch (IOException outOfDescriptors) {
        return false;
      }
    }
    return false;
  }

  private void onVisitor() {
    try {
      ControlSocket visitor = name.accept();
      if (visitor != null) {
        visitor.close();
      }
    } catch (IOException outOfDescriptors) {
      withdraw(); // The visitor would keep the name ready, and this thread busy.
    }
  }

  private void withdraw() {
    if (held) {
      held = false;
      loop.unwatch(name.fd());
      name.close();
    }
  }
}
