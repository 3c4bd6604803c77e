package io.ringway.internal.os;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The system calls of the same-host path. Any thread may call any method. Every descriptor made
 * here is close-on-exec, and a refusal by the kernel is an {@link ErrnoException}.
 */
public interface Linux {
  /**
   * Loads the native bindings on the first call, which takes tens of milliseconds: keep it off the
   * application's threads. Later calls give the same result, or the same failure, at once. Only a
   * lack of descriptors is tried again.
   */
  static Linux load() throws IOException {
    return NativeBindings.load(Linux.class, "JnrLinux");
  }

  /**
   * Comes before the first use of a JDK class that opens files as it initialises. One that finds no
   * descriptor then stays broken, for the application too.
   */
  static void requireSpareDescriptors() throws IOException {
    NativeBindings.requireSpareDescriptors();
  }

  /** A sparse memfd whose size can never change. */
  int createSealedMemory(String name, long size) throws IOException;

  /**
   * Maps a memfd, perhaps a peer's, after checking that no access to it can ever fault. The
   * descriptor stays the caller's, and the mapping does not need it. {@link MappingBudget} may
   * refuse.
   */
  Mapping map(int fd, int size) throws IOException;

  /** The same, for the first {@code size} bytes of a memfd that has {@code fileSize}. */
  Mapping mapStart(int fd, int size, long fileSize) throws IOException;

  /**
   * Maps more of a memfd that {@link #mapStart} has checked. It reads no file, so {@link
   * MappingBudget} counts it but cannot refuse it.
   */
  Region mapMore(int fd, long offset, long size) throws IOException;

  /** From the kernel's generator, which is much quicker to start than the JDK's. */
  long randomLong() throws IOException;

  void close(int fd);

  int duplicate(int fd) throws IOException;

  /** A non-blocking eventfd. */
  int createEventFd() throws IOException;

  boolean isEventFd(int fd);

  /** Makes an eventfd readable. Allocates nothing. */
  void signalEventFd(int fd);

  /** Makes an eventfd unreadable again. Allocates nothing. */
  void drainEventFd(int fd);

  /**
   * Sleeps if the int at the address is as expected, until a wake from any process or the timeout
   * (0 for none). It may also return early, so the caller checks its condition in a loop. It does
   * not see Java interrupts. Without a timeout it allocates nothing.
   */
  void futexWait(long address, int expected, long timeoutNanos);

  /** Wakes every thread that sleeps on the address. Allocates nothing. */
  void futexWake(long address);

  Poller createPoller() throws IOException;

  /** Whether the socket still has a peer. */
  boolean isConnected(int fd);

  /** Whether the socket has an error to report, which this leaves in place. */
  boolean hasPendingError(int fd);

  /** The socket's pending errno, or 0. No later call on the socket reports it. */
  int takeError(int fd);

  /** Whether bytes wait in the socket, even after its input is shut down. Takes a pending error. */
  boolean hasUnreadInput(int fd);

  /**
   * Whether this network namespace has a TCP connection whose own address is {@code local}, and a
   * program holds it: it is neither waiting in a backlog nor closed. False if the lookup fails.
   */
  boolean isAccepted(InetSocketAddress local, InetSocketAddress remote);

  /** The effective uid, which is the one that peers see. */
  int uid();

  /** The uid shown for every user that this user namespace does not map. */
  int overflowUid();

  /** How many descriptors this process may have open. */
  long descriptorLimit();

  /** Whether this process could open so many more descriptors now. Opens none to find out. */
  boolean hasFreeDescriptors(int count);

  /** Listens on an abstract Unix name, given without its leading zero. Null if it is taken. */
  @Nullable ControlListener listen(String abstractName) throws IOException;

  /** Connects without blocking. Null if nobody listens, or the listener's backlog is full. */
  @Nullable ControlSocket connect(String abstractName) throws IOException;

  /**
   * Listens on a new path socket, which outlives the listener. Its path may be long, and its
   * folder's permissions alone say who may connect.
   */
  ControlListener listenAt(Path file) throws IOException;

  /**
   * Connects without blocking, and through no symbolic link. ECONNREFUSED means that nobody
   * listens, and EAGAIN a full backlog.
   */
  ControlSocket connectTo(Path file) throws IOException;

  /** The kernel's counts of a connection's bytes. What it has sent includes what it sent again. */
  record TcpCounts(long acknowledged, long received, long sent) {}

  @Nullable TcpCounts countsIfEstablishedWithTimestamps(int fd);

  /** What the socket would put in a segment's timestamp now. */
  OptionalInt timestampNow(int fd);

  /**
   * The IP and TCP headers of an accepted socket's SYN, once, or no bytes if they were not kept.
   */
  byte[] takeSavedSyn(int fd);

  /**
   * Whether the process at the other end is in this pid namespace. False if that cannot be known.
   */
  boolean sharesPidNamespace(ControlSocket peer);

  /**
   * A descriptor which shows the other end of {@code over} that this process holds the socket. It
   * gives no access to the socket, and is worthless if it is passed on.
   */
  int proveHolding(int socket, ControlSocket over) throws IOException;

  /** Whether the proof, which came over this socket, is of the TCP socket with these addresses. */
  boolean isProofOf(
      int proof, ControlSocket over, InetSocketAddress local, InetSocketAddress remote);
}
