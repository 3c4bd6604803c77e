package io.ringway.internal.os;

import java.io.IOException;

/**
 * What an XDP program needs of bpf(2). Each int returned is a descriptor, the caller's to close.
 */
public interface Bpf {
  static Bpf load() throws IOException {
    return NativeBindings.load(Bpf.class, "net.JnrBpf");
  }

  /** A hash map whose values are ints. */
  int createHashMap(int keyBytes, int maxEntries) throws IOException;

  /** A map from a queue's number to its AF_XDP socket. */
  int createSocketMap(int queues) throws IOException;

  void put(int map, byte[] key, int value) throws IOException;

  void remove(int map, byte[] key) throws IOException;

  int loadXdpProgram(String name, long[] instructions) throws IOException;

  /** Attaches in the driver, for as long as the returned link is open, and so never past death. */
  int attach(int program, int interfaceIndex) throws IOException;
}
