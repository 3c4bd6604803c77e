package io.ringway.internal.divert;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.boot.Transport;
import io.ringway.internal.channel.RingwayDatagramChannel;
import io.ringway.internal.jdk.JdkDatagramSocket;
import io.ringway.internal.jdk.Redirect;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.channels.DatagramChannel;

/**
 * A {@link java.net.DatagramSocket} passes every call to the adaptor of a channel that it opens for
 * itself, unless the program has its own factory. These hooks make that channel Ringway's.
 *
 * <p>This class is linked while DatagramSocket is loading, so no signature here may name it.
 */
final class DatagramHooks {
  static final String SOCKET = "java/net/DatagramSocket";

  static final Family FAMILY =
      new Family(
          MethodHandles.lookup(),
          Diversion.of(
              SOCKET,
              Redirect.of("openUninterruptibleDatagramChannel", "open").in("createDelegate"),
              Redirect.of("desiredAssertionStatus", "asserts").in("<clinit>").ifPresent()));

  private DatagramHooks() {}

  static DatagramChannel open(Object provider, MethodHandle call) throws Throwable {
    // Without that address, making our adaptor would open another socket, and come here again.
    Transport transport = JdkDatagramSocket.noDelegate() == null ? null : Boot.transport();
    DatagramChannel inner = (DatagramChannel) call.invoke(provider);
    return transport == null ? inner : RingwayDatagramChannel.ofSocket(inner, transport);
  }

  /** With -esa, the constructor would assert that the adaptor is the JDK's. */
  static boolean asserts(Class<?> type, MethodHandle call) {
    return false;
  }
}
