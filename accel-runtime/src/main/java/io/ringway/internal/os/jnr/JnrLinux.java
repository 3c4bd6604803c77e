package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;

import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.os.Poller;
import io.ringway.internal.os.Region;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** {@link Linux} through jffi. */
public final class JnrLinux implements Linux {
  private static final int POLLERR = 0x8;
  private static final int POLLNVAL = 0x20;
  private static final int NUMBERS_PER_POLL = 256;
  private static final int SOL_SOCKET = 1;
  private static final int SO_ERROR = 4;
  private static final int MSG_PEEK = 0x2;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int F_DUPFD_CLOEXEC = 1030;
  private static final int FIRST_AFTER_STDIO = 3;
  private static final int FUTEX_WAIT = 0;
  private static final int FUTEX_WAKE = 1;
  private static final int RLIMIT_NOFILE = 7;
  private static final int SOCKADDR_STORAGE_BYTES = 128;
  private static final int USUAL_OVERFLOW_UID = 65_534;
  private static final String OVERFLOW_UID_FILE = "/proc/sys/kernel/overflowuid";
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final SealedMemory memory = new SealedMemory();
  private final int overflowUid = readOverflowUid();

  /** Takes the counts of drained eventfds. Nobody reads it, so all threads can share it. */
  private final long drainSink = Native.allocateZeroed(Long.BYTES);

  public JnrLinux() throws IOException {}

  private static int readOverflowUid() throws IOException {
    if (!new File(OVERFLOW_UID_FILE).exists()) {
      return USUAL_OVERFLOW_UID; // A sandbox hides it.
    }
    try (InputStream in = new FileInputStream(OVERFLOW_UID_FILE)) {
      byte[] text = new byte[16];
      int length = Math.max(0, in.read(text));
      return Integer.parseInt(new String(text, 0, length, StandardCharsets.US_ASCII).trim());
    }
  }

  @Override
  public int createSealedMemory(String name, long size) throws IOException {
    return memory.create(name, size);
  }

  @Override
  public Mapping map(int fd, int size) throws IOException {
    return memory.map(fd, size, size);
  }

  @Override
  public Mapping mapStart(int fd, int size, long fileSize) throws IOException {
    return memory.map(fd, size, fileSize);
  }

  @Override
  public Region mapMore(int fd, long offset, long size) throws IOException {
    return memory.mapMore(fd, offset, size);
  }

  @Override
  public long randomLong() throws IOException {
    long[] value = new long[1];
    check("getrandom", C.getrandom(value, Long.BYTES, 0));
    return value[0];
  }

  @Override
  public void close(int fd) {
    // Linux frees the descriptor whatever close returns, EINTR included.
    C.close(fd);
  }

  @Override
  public int duplicate(int fd) throws IOException {
    return check("F_DUPFD_CLOEXEC", C.fcntl(fd, F_DUPFD_CLOEXEC, FIRST_AFTER_STDIO));
  }

  @Override
  public int createEventFd() throws IOException {
    return check("eventfd", C.eventfd(0, Native.CLOEXEC | Native.NONBLOCK));
  }

  @Override
  public boolean isEventFd(int fd) {
    try {
      Path target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + fd));
      return target.toString().equals("anon_inode:[eventfd]");
    } catch (IOException notOpen) {
      return false;
    }
  }

  @Override
  public void signalEventFd(int fd) {
    C.eventfd_write(fd, 1);
  }

  @Override
  public void drainEventFd(int fd) {
    C.eventfd_read(fd, drainSink);
  }

  @Override
  public void futexWait(long address, int expected, long timeoutNanos) {
    if (timeoutNanos == 0) {
      C.futex(address, FUTEX_WAIT, expected);
    } else if (timeoutNanos > 0) {
      long[] timespec = {timeoutNanos / NANOS_PER_SECOND, timeoutNanos % NANOS_PER_SECOND};
      C.futex(address, FUTEX_WAIT, expected, timespec);
    }
  }

  @Override
  public void futexWake(long address) {
    C.futex(address, FUTEX_WAKE, Integer.MAX_VALUE);
  }

  @Override
  public Poller createPoller() throws IOException {
    return new Epoll();
  }

  @Override
  public boolean isConnected(int fd) {
    byte[] address = new byte[SOCKADDR_STORAGE_BYTES];
    return C.getpeername(fd, address, new int[] {address.length}) == 0;
  }

  @Override
  public boolean hasPendingError(int fd) {
    // A struct pollfd, in little-endian order: the events that came are the last 16 bits.
    int[] pollFd = {fd, 0};
    return C.poll(pollFd, 1, 0) == 1 && (pollFd[1] >>> Short.SIZE & POLLERR) != 0;
  }

  @Override
  public int takeError(int fd) {
    ByteBuffer errno = Block.struct(Integer.BYTES);
    C.getsockopt(fd, SOL_SOCKET, SO_ERROR, Block.arrayOf(errno), new int[] {Integer.BYTES});
    return errno.getInt(0);
  }

  @Override
  public boolean hasUnreadInput(int fd) {
    return C.recv(fd, new byte[1], 1, MSG_PEEK | MSG_DONTWAIT) > 0;
  }

  @Override
  public boolean isAccepted(InetSocketAddress local, InetSocketAddress remote) {
    return SocketDiag.tcpInode(local, remote) != SocketDiag.NO_INODE;
  }

  @Override
  public int uid() {
    return C.geteuid();
  }

  @Override
  public int overflowUid() {
    return overflowUid;
  }

  @Override
  public long descriptorLimit() {
    long[] softAndHard = new long[2];
    C.getrlimit(RLIMIT_NOFILE, softAndHard);
    return softAndHard[0] < 0 ? Long.MAX_VALUE : softAndHard[0];
  }

  /** The kernel gives out the lowest free number, so a search from the top is usually one call. */
  @Override
  public boolean hasFreeDescriptors(int count) {
    int[] pollFds = new int[2 * NUMBERS_PER_POLL];
    int free = 0;
    for (int end = (int) Math.min(descriptorLimit(), Integer.MAX_VALUE);
        end > 0 && free < count; ) {
      int numbers = Math.min(end, NUMBERS_PER_POLL);
      for (int i = 0; i < numbers; i++) {
        pollFds[2 * i] = --end;
        pollFds[2 * i + 1] = 0;
      }
      C.poll(pollFds, numbers, 0);
      for (int i = 0; i < numbers; i++) {
        free += (pollFds[2 * i + 1] >>> Short.SIZE & POLLNVAL) != 0 ? 1 : 0;
      }
    }
    return free >= count;
  }

  @Override
  public @Nullable ControlListener listen(String abstractName) throws IOException {
    return UnixSockets.listen(abstractName);
  }

  @Override
  public @Nullable ControlSocket connect(String abstractName) throws IOException {
    return UnixSockets.connect(abstractName);
  }

  @Override
  public ControlListener listenAt(Path file) throws IOException {
    return UnixSockets.listenAt(file);
  }

  @Override
  public ControlSocket connectTo(Path file) throws IOException {
    return UnixSockets.connectTo(file);
  }

  @Override
  public @Nullable TcpCounts countsIfEstablishedWithTimestamps(int fd) {
    return TcpOptions.countsIfEstablishedWithTimestamps(fd);
  }

  @Override
  public OptionalInt timestampNow(int fd) {
    return TcpOptions.timestampNow(fd);
  }

  @Override
  public byte[] takeSavedSyn(int fd) {
    return TcpOptions.takeSavedSyn(fd);
  }

  @Override
  public boolean sharesPidNamespace(ControlSocket peer) {
    return HolderProof.sharesPidNamespace(peer.peerPid());
  }

  @Override
  public int proveHolding(int socket, ControlSocket over) throws IOException {
    return HolderProof.make(socket, over.fd());
  }

  @Override
  public boolean isProofOf(
      int proof, ControlSocket over, InetSocketAddress local, InetSocketAddress remote) {
    return HolderProof.check(proof, over.fd(), local, remote);
  }
}
