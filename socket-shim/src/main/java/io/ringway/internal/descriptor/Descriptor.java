package io.ringway.internal.descriptor;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.boot.Transport;
import io.ringway.internal.config.Role;
import io.ringway.internal.jdk.JdkDescriptors;
import io.ringway.internal.tcp.ConnectTimer;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * One open descriptor: a socket, an epoll set, or anything in such a set. The program's calls on a
 * socket's options hold this object's monitor.
 */
public final class Descriptor {
  /** How a socket's owner waits for it. */
  public enum Waiting {
    ALONE,
    IN_EPOLL
  }

  final int number;
  private final ConnectTimer connectTimer = new ConnectTimer();

  // Written under the monitor.
  private volatile @Nullable CarriedSocket socket;
  private volatile @Nullable EpollSet epollSet;
  private volatile @Nullable Registration registration;
  private @Nullable Runnable listenerEnd;
  private boolean sendBufferIsSet;
  private boolean urgentInline;
  private boolean closed;

  Descriptor(int number) {
    this.number = number;
  }

  @Nullable CarriedSocket socket() {
    return socket;
  }

  public ConnectTimer connectTimer() {
    return connectTimer;
  }

  /** Comes before the socket's first byte. Whatever is not a TCP connection is left alone. */
  public void onConnected(Role role, Waiting waiting) {
    Transport transport = Boot.transport();
    FileDescriptor fd = JdkDescriptors.borrow(number);
    try {
      if (transport != null && socket == null && JdkDescriptors.isTcp(fd)) {
        carry(transport, new DescriptorSocket(fd, this), role, waiting);
      }
    } catch (IOException resetAlready) {
      // The program will hear of it from the kernel.
    }
  }

  private synchronized void carry(
      Transport transport, DescriptorSocket kernel, Role role, Waiting waiting) throws IOException {
    if (!closed) {
      CarriedSocket carried =
          new CarriedSocket(
              this,
              kernel,
              waiting,
              transport.streams(),
              role == Role.CLIENT ? connectTimer : null);
      carried.stream().setUrgentInline(urgentInline);
      carried.stream().onBuffersSet(sendBufferIsSet);
      socket = carried;
      recheck(); // An eager upgrade may have been quicker.
    }
  }

  public void beforeListening() {
    Transport transport = Boot.transport();
    if (transport != null) {
      transport.streams().beforeListening(number);
    }
  }

  public void onListening() throws IOException {
    Transport transport = Boot.transport();
    FileDescriptor fd = JdkDescriptors.borrow(number);
    if (transport != null && JdkDescriptors.isTcp(fd)) {
      show(transport, JdkDescriptors.localAddress(fd));
    }
  }

  private synchronized void show(Transport transport, InetSocketAddress local) {
    if (listenerEnd == null && !closed) {
      listenerEnd = transport.streams().onListening(local);
    }
  }

  /** The program has set SO_SNDBUF, or else SO_RCVBUF. */
  public void onBufferSet(boolean sendBuffer) {
    CarriedSocket carried;
    synchronized (this) {
      sendBufferIsSet |= sendBuffer;
      carried = socket;
    }
    if (carried != null) {
      carried.stream().onBuffersSet(sendBuffer);
    }
  }

  public synchronized void setUrgentInline(boolean inline) {
    urgentInline = inline;
    CarriedSocket carried = socket;
    if (carried != null) {
      carried.stream().setUrgentInline(inline);
    }
  }

  /** This descriptor as an epoll set. */
  public EpollSet epollSet() {
    EpollSet set = epollSet;
    return set != null ? set : makeEpollSet();
  }

  private synchronized EpollSet makeEpollSet() {
    EpollSet set = epollSet;
    if (set == null) {
      set = new EpollSet(number);
      epollSet = set;
    }
    return set;
  }

  /** This descriptor's place in a set. Neither the JDK nor Netty has one in two sets at once. */
  public Registration registrationIn(EpollSet set) {
    Registration current = registration;
    return current != null && current.set == set ? current : register(set);
  }

  private synchronized Registration register(EpollSet set) {
    Registration current = registration;
    if (current == null || current.set != set) {
      deregister();
      current = new Registration(set, this);
      registration = current;
    }
    return current;
  }

  synchronized void leave(int epoll) {
    Registration current = registration;
    if (current != null && current.set.number == epoll) {
      deregister();
    }
  }

  private synchronized void deregister() {
    Registration current = registration;
    if (current != null) {
      registration = null;
      current.retire();
    }
  }

  @Nullable Registration registration() {
    return registration;
  }

  int onKernelEvents(EpollSet set, int events) {
    Registration current = registration;
    return current != null && current.set == set ? current.onKernelEvents(events) : events;
  }

  /** Has the socket's epoll set look at its link again. */
  void recheck() {
    Registration current = registration;
    CarriedSocket carried = socket;
    if (current != null && carried != null && carried.calls().hasLink()) {
      current.set.recheck(current);
    }
  }

  void close() {
    synchronized (this) {
      closed = true;
      deregister();
      if (listenerEnd != null) {
        listenerEnd.run();
      }
    }
    CarriedSocket carried = socket;
    if (carried != null) {
      carried.close();
    }
    EpollSet set = epollSet;
    if (set != null) {
      set.close();
    }
  }
}
