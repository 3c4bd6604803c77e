package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.session.DescriptorBudget;
import io.ringway.internal.device.shm.session.RefusedException;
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
  private final DescriptorBudget descriptors;
  private final ControlListener name;
  private boolean held = true;

  private EagerListener(Sessions sessions, ControlListener name) {
    loop = sessions.services().loop();
    descriptors = sessions.descriptors();
    this.name = name;
  }

  /** Returns what gives the name up. Of listeners that share a port, the first holds it. */
  static Runnable advertise(Sessions sessions, InetSocketAddress listener) throws IOException {
    ControlListener name = sessions.linux().listen(RendezvousName.ofListener(listener));
    if (name == null) {
      return () -> {};
    }
    EagerListener advertised = new EagerListener(sessions, name);
    try {
      advertised.descriptors.takeForName();
    } catch (RefusedException e) {
      name.close();
      return () -> {};
    }
    try {
      advertised.loop.watch(name.fd(), advertised::onVisitor);
    } catch (IOException e) {
      name.close();
      advertised.descriptors.release(1);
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
      descriptors.release(1);
    }
  }
}
