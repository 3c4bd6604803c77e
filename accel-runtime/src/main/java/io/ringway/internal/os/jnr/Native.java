package io.ringway.internal.os.jnr;

import com.kenai.jffi.MemoryIO;
import io.ringway.internal.os.ErrnoException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Runtime;

/** The loaded C library, and its way of reporting errors. */
public final class Native {
  /** O_CLOEXEC, and equally the CLOEXEC flag of sockets, eventfds and epoll sets. */
  public static final int CLOEXEC = 0x80000;

  /** O_NONBLOCK, and equally the NONBLOCK flag of sockets and eventfds. */
  public static final int NONBLOCK = 0x800;

  public static final Architecture ARCHITECTURE = Architecture.current();
  public static final LibC C = LibraryLoader.create(LibC.class).failImmediately().load("c");

  private static final Runtime RUNTIME = Runtime.getRuntime(C);

  private Native() {}

  /** The errno of this thread's last native call. */
  public static int errno() {
    return RUNTIME.getLastError();
  }

  static ErrnoException failure(String call, int errno) {
    return new ErrnoException(call, errno, C.strerror(errno));
  }

  /** Passes on the result of the call just made, unless it is the C library's -1. */
  public static long check(String call, long result) throws ErrnoException {
    if (result == -1) {
      throw failure(call, errno());
    }
    return result;
  }

  public static int check(String call, int result) throws ErrnoException {
    return (int) check(call, (long) result);
  }

  public static long allocateZeroed(int size) throws ErrnoException {
    long address = C.calloc(1, size);
    if (address == 0) {
      throw failure("calloc", ErrnoException.ENOMEM);
    }
    return address;
  }

  /** A buffer in native byte order over memory that stays the caller's. */
  public static ByteBuffer view(long address, int size) {
    return MemoryIO.getInstance().newDirectByteBuffer(address, size).order(ByteOrder.nativeOrder());
  }
}
