package io.ringway.internal.os;

import java.io.IOException;

/** The system's UCX library. */
public interface Ucx {
  /** Loads libucp on the first call, as {@link Linux#load} loads the C library. */
  static Ucx load() throws IOException {
    return NativeBindings.load(Ucx.class, "ucx.JnrUcx");
  }

  /** Such as {@code 1.13.1}. */
  String version();

  /**
   * Opens a worker on some of UCX's transports, named as in {@code UCX_TLS}.
   *
   * @throws IOException if this host has none of them
   */
  UcxWorker openWorker(String transports) throws IOException;
}
