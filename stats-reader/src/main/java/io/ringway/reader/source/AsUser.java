package io.ringway.reader.source;

import io.ringway.internal.stats.Proc;
import java.io.IOException;

/**
 * Changes files under one user's uid, so that what it makes is the user's from the start, with no
 * chown. Root's groups stay, so the work must keep to an open folder of that user's.
 */
final class AsUser {
  /** No uid, so that setfsuid changes nothing and returns the current one. */
  private static final int INVALID_UID = -1;

  interface Work {
    void run() throws IOException;
  }

  private AsUser() {}

  static void run(long uid, Work work) throws IOException {
    if (uid == Proc.effectiveUid()) {
      work.run();
      return;
    }
    // The identity is that of one thread, which ends with the work.
    Deadline.FOR_FILES.call(
        uid,
        () -> {
          become(uid);
          work.run();
          return uid;
        });
  }

  private static void become(long uid) throws IOException {
    String cannot = "cannot act as its user, uid " + uid + ", ";
    try {
      ShippedJffi.loadIfPresent();
      Libc.call("setfsuid", (int) uid);
      if (Libc.call("setfsuid", INVALID_UID) != (int) uid) {
        throw new IOException(
            cannot
                + "without the capability SETUID; run this with sudo on the host, or as that user");
      }
    } catch (LinkageError e) {
      throw new IOException(cannot + "because " + Libc.NOT_LOADED, e);
    }
  }
}
