package io.ringway.internal.os.jnr;

import jnr.ffi.LibraryLoader;
import jnr.ffi.annotations.In;

/** The calls that only UDP sockets need, so that other programs never pay to bind them. */
public interface NetLibC {
  NetLibC NET = LibraryLoader.create(NetLibC.class).failImmediately().load("c");

  /** For bpf, which no C library wraps. */
  long syscall(long number, long command, @In byte[] attributes, long size);

  int setsockopt(int fd, int level, int option, @In byte[] value, int length);

  int getsockopt(int fd, int level, int option, long[] value, int[] length);

  int getsockopt(int fd, int level, int option, byte[] value, int[] length);

  int bind(int fd, @In byte[] address, int length);

  int ioctl(int fd, long request, @In byte[] argument);

  long send(int fd, long address, long length, int flags);

  long recv(int fd, long address, long length, int flags);
}
