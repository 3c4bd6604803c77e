package io.ringway.distribution;

import java.nio.channels.spi.SelectorProvider;

/** Prints its provider, and then the system properties that its arguments name. */
final class ProbeApp {
  private ProbeApp() {}

  public static void main(String[] names) {
    System.out.println(SelectorProvider.provider().getClass().getName());
    for (String name : names) {
      System.out.println(System.getProperty(name));
    }
  }
}
