package io.ringway.internal.os.jnr;

import jnr.ffi.Pointer;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;
import org.jspecify.annotations.Nullable;

/**
 * The C library on 64-bit Linux, where a pointer or a size is a long.
 *
 * <p>No method may take exactly six primitives: on x86-64, jnr's stub for that shape corrupts the
 * sixth. Make one of them a {@link Pointer}, as {@link #mmap} does.
 */
public interface LibC {
  long mmap(@Nullable Pointer hint, long length, int protection, int flags, int fd, long offset);

  int munmap(long address, long length);

  int madvise(long address, long length, int advice);

  int getpagesize();

  long calloc(long count, long size);

  void free(long address);

  /** For memfd_create, which older C libraries lack. */
  long syscall(long number, String name, long flags);

  /** For futex, which no C library wraps. */
  long syscall(long number, long address, long operation, long value, long noTimeout);

  long syscall(long number, long address, long operation, long value, @In long[] timeout);

  int ftruncate(int fd, long size);

  long lseek(int fd, long offset, int whence);

  int fstatfs(int fd, @Out long[] statfs);

  int fcntl(int fd, int command, long argument);

  int close(int fd);

  int eventfd(int initialValue, int flags);

  int eventfd_read(int fd, long valueAddress);

  int eventfd_write(int fd, long value);

  int epoll_create1(int flags);

  int epoll_ctl(int epollFd, int operation, int fd, @In int[] event);

  int epoll_wait(int epollFd, @Out int[] events, int maxEvents, int timeoutMillis);

  int poll(@In @Out int[] descriptors, long count, int timeoutMillis);

  int socket(int domain, int type, int protocol);

  int listen(int fd, int backlog);

  int accept4(int fd, long noAddress, long noLength, int flags);

  int getpeername(int fd, @Out byte[] address, @In @Out int[] length);

  long send(int fd, @In byte[] bytes, long length, int flags);

  long recv(int fd, @Out byte[] bytes, long length, int flags);

  long sendmsg(int fd, long message, int flags);

  long recvmsg(int fd, long message, int flags);

  int getentropy(@Out long[] bytes, long length);

  int geteuid();

  int getrlimit(int resource, @Out long[] softAndHard);

  String strerror(int errno);
}
