package io.ringway.internal.os.jnr;

/** What differs between the processors that Ringway runs on. Every other constant is common. */
enum Architecture {
  X86_64(319, 202, 321, 318, 3, 1, 0x2_0000),
  AARCH64(279, 98, 280, 278, 4, 2, 0x8000);

  final int memfdCreateCall;
  final int futexCall;
  final int bpfCall;
  final int getRandomCall;

  /** The size of struct epoll_event in ints. Only x86-64 packs it. */
  final int epollEventInts;

  final int epollDataIndex;

  /** O_NOFOLLOW. */
  final int noFollow;

  Architecture(
      int memfdCreateCall,
      int futexCall,
      int bpfCall,
      int getRandomCall,
      int epollEventInts,
      int epollDataIndex,
      int noFollow) {
    this.memfdCreateCall = memfdCreateCall;
    this.futexCall = futexCall;
    this.bpfCall = bpfCall;
    this.getRandomCall = getRandomCall;
    this.epollEventInts = epollEventInts;
    this.epollDataIndex = epollDataIndex;
    this.noFollow = noFollow;
  }

  static Architecture current() {
    String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    return switch (platform) {
      case "Linux amd64", "Linux x86_64" -> X86_64;
      case "Linux aarch64" -> AARCH64;
      default ->
          throw new UnsupportedOperationException(
              "Ringway runs on Linux amd64 and aarch64, not on " + platform);
    };
  }
}
