package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Copies.copyBackAndFree;
import static io.ringway.internal.os.jnr.Copies.discard;
import static io.ringway.internal.os.jnr.Copies.nativeCopyOf;
import static io.ringway.internal.os.jnr.Native.ARCHITECTURE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * The C library on 64-bit Linux, where a pointer or a size is a long. An array goes to a call as a
 * native copy, which takes nothing from the Java heap.
 */
public final class LibC {
  private static final CFunction MMAP = new CFunction("mmap");
  private static final CFunction MUNMAP = new CFunction("munmap");
  private static final CFunction MUNLOCK = new CFunction("munlock");
  private static final CFunction MPROTECT = new CFunction("mprotect");
  private static final CFunction MADVISE = new CFunction("madvise");
  private static final CFunction GETPAGESIZE = new CFunction("getpagesize");
  private static final CFunction CALLOC = new CFunction("calloc");
  private static final CFunction FREE = new CFunction("free");
  private static final CFunction FTRUNCATE = new CFunction("ftruncate");
  private static final CFunction LSEEK = new CFunction("lseek");
  private static final CFunction FSTATFS = new CFunction("fstatfs");
  private static final CFunction FCNTL = new CFunction("fcntl");
  private static final CFunction IOCTL = new CFunction("ioctl");
  private static final CFunction OPEN = new CFunction("open");
  private static final CFunction CLOSE = new CFunction("close");
  private static final CFunction EVENTFD = new CFunction("eventfd");
  private static final CFunction EVENTFD_READ = new CFunction("eventfd_read");
  private static final CFunction EVENTFD_WRITE = new CFunction("eventfd_write");
  private static final CFunction EPOLL_CREATE1 = new CFunction("epoll_create1");
  private static final CFunction EPOLL_CTL = new CFunction("epoll_ctl");
  private static final CFunction EPOLL_WAIT = new CFunction("epoll_wait");
  private static final CFunction POLL = new CFunction("poll");
  private static final CFunction SOCKET = new CFunction("socket");
  private static final CFunction BIND = new CFunction("bind");
  private static final CFunction CONNECT = new CFunction("connect");
  private static final CFunction LISTEN = new CFunction("listen");
  private static final CFunction ACCEPT4 = new CFunction("accept4");
  private static final CFunction GETPEERNAME = new CFunction("getpeername");
  private static final CFunction GETSOCKOPT = new CFunction("getsockopt");
  private static final CFunction SETSOCKOPT = new CFunction("setsockopt");
  private static final CFunction SEND = new CFunction("send");
  private static final CFunction RECV = new CFunction("recv");
  private static final CFunction SENDMSG = new CFunction("sendmsg");
  private static final CFunction RECVMSG = new CFunction("recvmsg");
  private static final CFunction GETPID = new CFunction("getpid");
  private static final CFunction GETEUID = new CFunction("geteuid");
  private static final CFunction GETRLIMIT = new CFunction("getrlimit");
  private static final CFunction STRERROR = new CFunction("strerror");
  private static final CFunction SYSCALL = new CFunction("syscall");

  LibC() {}

  public long mmap(long hint, long length, int protection, int flags, int fd, long offset) {
    return MMAP.call(hint, length, protection, flags, fd, offset);
  }

  public int munmap(long address, long length) {
    return (int) MUNMAP.call(address, length, 0);
  }

  public int munlock(long address, long length) {
    return (int) MUNLOCK.call(address, length, 0);
  }

  public int mprotect(long address, long length, int protection) {
    return (int) MPROTECT.call(address, length, protection);
  }

  public int madvise(long address, long length, int advice) {
    return (int) MADVISE.call(address, length, advice);
  }

  public int getpagesize() {
    return (int) GETPAGESIZE.call(0, 0, 0);
  }

  public long calloc(long count, long size) {
    return CALLOC.call(count, size, 0);
  }

  public void free(long address) {
    FREE.call(address, 0, 0);
  }

  public int ftruncate(int fd, long size) {
    return (int) FTRUNCATE.call(fd, size, 0);
  }

  public long lseek(int fd, long offset, int whence) {
    return LSEEK.call(fd, offset, whence);
  }

  public int fstatfs(int fd, long[] statfs) {
    long statfsCopy = nativeCopyOf(statfs);
    int result = (int) FSTATFS.call(fd, statfsCopy, 0);
    copyBackAndFree(statfsCopy, statfs);
    return result;
  }

  public int fcntl(int fd, int command, long argument) {
    return (int) FCNTL.call(fd, command, argument);
  }

  public int ioctl(int fd, long request, byte[] argument) {
    long argumentCopy = nativeCopyOf(argument);
    int result = (int) IOCTL.call(fd, request, argumentCopy);
    discard(argumentCopy);
    return result;
  }

  int open(String path, int flags) {
    long pathCopy = nativeCopyOf(terminated(path));
    int result = (int) OPEN.call(pathCopy, flags, 0);
    discard(pathCopy);
    return result;
  }

  private static byte[] terminated(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return Arrays.copyOf(bytes, bytes.length + 1);
  }

  public int close(int fd) {
    return (int) CLOSE.call(fd, 0, 0);
  }

  public int eventfd(int initialValue, int flags) {
    return (int) EVENTFD.call(initialValue, flags, 0);
  }

  public int eventfd_read(int fd, long valueAddress) {
    return (int) EVENTFD_READ.call(fd, valueAddress, 0);
  }

  public int eventfd_write(int fd, long value) {
    return (int) EVENTFD_WRITE.call(fd, value, 0);
  }

  public int epoll_create1(int flags) {
    return (int) EPOLL_CREATE1.call(flags, 0, 0);
  }

  public int epoll_ctl(int epollFd, int operation, int fd, int[] event) {
    long eventCopy = nativeCopyOf(event);
    int result = (int) EPOLL_CTL.call(epollFd, operation, fd, eventCopy, 0, 0);
    discard(eventCopy);
    return result;
  }

  public int epoll_wait(int epollFd, int[] events, int maxEvents, int timeoutMillis) {
    long eventsCopy = nativeCopyOf(events);
    int result = (int) EPOLL_WAIT.call(epollFd, eventsCopy, maxEvents, timeoutMillis, 0, 0);
    copyBackAndFree(eventsCopy, events);
    return result;
  }

  public int poll(int[] descriptors, long count, int timeoutMillis) {
    long descriptorsCopy = nativeCopyOf(descriptors);
    int result = (int) POLL.call(descriptorsCopy, count, timeoutMillis);
    copyBackAndFree(descriptorsCopy, descriptors);
    return result;
  }

  public int socket(int domain, int type, int protocol) {
    return (int) SOCKET.call(domain, type, protocol);
  }

  public int bind(int fd, byte[] address, int length) {
    long addressCopy = nativeCopyOf(address);
    int result = (int) BIND.call(fd, addressCopy, length);
    discard(addressCopy);
    return result;
  }

  public int connect(int fd, byte[] address, int length) {
    long addressCopy = nativeCopyOf(address);
    int result = (int) CONNECT.call(fd, addressCopy, length);
    discard(addressCopy);
    return result;
  }

  public int listen(int fd, int backlog) {
    return (int) LISTEN.call(fd, backlog, 0);
  }

  public int accept4(int fd, long noAddress, long noLength, int flags) {
    return (int) ACCEPT4.call(fd, noAddress, noLength, flags, 0, 0);
  }

  public int getpeername(int fd, byte[] address, int[] length) {
    long addressCopy = nativeCopyOf(address);
    long lengthCopy = nativeCopyOf(length);
    int result = (int) GETPEERNAME.call(fd, addressCopy, lengthCopy);
    copyBackAndFree(addressCopy, address);
    copyBackAndFree(lengthCopy, length);
    return result;
  }

  public int getsockopt(int fd, int level, int option, byte[] value, int[] length) {
    long valueCopy = nativeCopyOf(value);
    long lengthCopy = nativeCopyOf(length);
    int result = (int) GETSOCKOPT.call(fd, level, option, valueCopy, lengthCopy, 0);
    copyBackAndFree(valueCopy, value);
    copyBackAndFree(lengthCopy, length);
    return result;
  }

  public int setsockopt(int fd, int level, int option, byte[] value, int length) {
    long valueCopy = nativeCopyOf(value);
    int result = (int) SETSOCKOPT.call(fd, level, option, valueCopy, length, 0);
    discard(valueCopy);
    return result;
  }

  public long send(int fd, long address, long length, int flags) {
    return SEND.call(fd, address, length, flags, 0, 0);
  }

  public long send(int fd, byte[] bytes, long length, int flags) {
    long bytesCopy = nativeCopyOf(bytes);
    long result = SEND.call(fd, bytesCopy, length, flags, 0, 0);
    discard(bytesCopy);
    return result;
  }

  public long recv(int fd, long address, long length, int flags) {
    return RECV.call(fd, address, length, flags, 0, 0);
  }

  public long recv(int fd, byte[] bytes, long length, int flags) {
    long bytesCopy = nativeCopyOf(bytes);
    long result = RECV.call(fd, bytesCopy, length, flags, 0, 0);
    copyBackAndFree(bytesCopy, bytes);
    return result;
  }

  public long sendmsg(int fd, long message, int flags) {
    return SENDMSG.call(fd, message, flags);
  }

  public long recvmsg(int fd, long message, int flags) {
    return RECVMSG.call(fd, message, flags);
  }

  int getpid() {
    return (int) GETPID.call(0, 0, 0);
  }

  public int geteuid() {
    return (int) GETEUID.call(0, 0, 0);
  }

  public int getrlimit(int resource, long[] softAndHard) {
    long softAndHardCopy = nativeCopyOf(softAndHard);
    int result = (int) GETRLIMIT.call(resource, softAndHardCopy, 0);
    copyBackAndFree(softAndHardCopy, softAndHard);
    return result;
  }

  String strerror(int errno) {
    long text = STRERROR.call(errno, 0, 0);
    return new String(Native.MEMORY.getZeroTerminatedByteArray(text), UTF_8);
  }

  // The rest go by number, since some or all C libraries lack a function for them.

  int memfd_create(String name, int flags) {
    long nameCopy = nativeCopyOf(terminated(name));
    int result = (int) SYSCALL.call(ARCHITECTURE.memfdCreateCall, nameCopy, flags);
    discard(nameCopy);
    return result;
  }

  public long getrandom(long[] bytes, long length, int flags) {
    long bytesCopy = nativeCopyOf(bytes);
    long result = SYSCALL.call(ARCHITECTURE.getRandomCall, bytesCopy, length, flags, 0, 0);
    copyBackAndFree(bytesCopy, bytes);
    return result;
  }

  public long futex(long address, int operation, int value) {
    return SYSCALL.call(ARCHITECTURE.futexCall, address, operation, value, 0, 0);
  }

  public long futex(long address, int operation, int value, long[] timeout) {
    long timeoutCopy = nativeCopyOf(timeout);
    long result = SYSCALL.call(ARCHITECTURE.futexCall, address, operation, value, timeoutCopy, 0);
    discard(timeoutCopy);
    return result;
  }

  public long bpf(int command, byte[] attributes, int size) {
    long attributesCopy = nativeCopyOf(attributes);
    long result = SYSCALL.call(ARCHITECTURE.bpfCall, command, attributesCopy, size, 0, 0);
    discard(attributesCopy);
    return result;
  }
}
