package io.ringway.internal.os;

import java.io.IOException;

/** A system call that the kernel refused. */
public final class ErrnoException extends IOException {
  // These numbers are the same on x86-64 and aarch64.
  public static final int EPERM = 1;
  public static final int ENOENT = 2;
  public static final int EINTR = 4;
  public static final int EBADF = 9;
  public static final int EAGAIN = 11;
  public static final int ENOMEM = 12;
  public static final int EBUSY = 16;
  public static final int EEXIST = 17;
  public static final int ENFILE = 23;
  public static final int EMFILE = 24;
  public static final int EPIPE = 32;
  public static final int ERANGE = 34;
  public static final int EADDRINUSE = 98;
  public static final int ECONNABORTED = 103;
  public static final int ECONNRESET = 104;
  public static final int ENOBUFS = 105;
  public static final int ETOOMANYREFS = 109;
  public static final int ECONNREFUSED = 111;

  private static final long serialVersionUID = 1;

  private final int errno;

  public ErrnoException(String call, int errno, String description) {
    super(call + ": " + description + " (errno " + errno + ")");
    this.errno = errno;
  }

  public static boolean isOutOfDescriptors(IOException failure) {
    return failure instanceof ErrnoException refused
        && (refused.errno == EMFILE || refused.errno == ENFILE);
  }

  public int errno() {
    return errno;
  }
}
