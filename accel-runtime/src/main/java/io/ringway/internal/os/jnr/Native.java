package io.ringway.internal.os.jnr;

import com.kenai.jffi.LastError;
import com.kenai.jffi.MemoryIO;
import io.ringway.internal.os.ErrnoException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The loaded C library, and its way of reporting errors. */
public final class Native {
  /** O_CLOEXEC, and equally the CLOEXEC flag of sockets, eventfds and epoll sets. */
  public static final int CLOEXEC = 0x80000;

  /** O_NONBLOCK, and equally the NONBLOCK flag of sockets and eventfds. */
  public static final int NONBLOCK = 0x800;

  static final Architecture ARCHITECTURE = Architecture.current();
  public static final LibC C = new LibC();

  private static final LastError LAST_ERROR = LastError.getInstance();

  /** Loaded now, since that takes permissions which the program's threads may lack. */
  static final MemoryIO MEMORY = MemoryIO.getInstance();

  private Native() {}

  /** The errno of this thread's last native call. */
  public static int errno() {
    return LAST_ERROR.get();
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
    return MEMORY.newDirectByteBuffer(address, size).order(ByteOrder.nativeOrder());
  }
}
