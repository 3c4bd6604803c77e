package io.ringway.internal.divert;

import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;

import io.ringway.internal.descriptor.CarriedSocket;
import io.ringway.internal.descriptor.Descriptor;
import io.ringway.internal.descriptor.Descriptors;
import io.ringway.internal.jdk.JdkDescriptors;
import io.ringway.internal.jdk.JdkSystemCalls;
import io.ringway.internal.tcp.ConnectTimer;
import java.io.FileDescriptor;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.SocketOption;

/** What the hooks of the JDK's two kinds of socket share. */
final class JdkCalls {
  static final int WOULD_BLOCK = JdkSystemCalls.WOULD_BLOCK;
  static final int END = -1;

  private static final int SHUT_RD = 0;
  private static final int SHUT_WR = 1;

  private JdkCalls() {}

  /** From the JDK's code for a result to a channel's. */
  static long counted(long result) {
    return result == WOULD_BLOCK ? 0 : result > 0 ? result : END;
  }

  /** The other way, for a call that had room or bytes. */
  static long coded(long result) {
    return result == 0 ? WOULD_BLOCK : result;
  }

  static void shutdown(FileDescriptor fd, int how, MethodHandle call) throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null) {
      socket.shutdown(how != SHUT_WR, how != SHUT_RD);
    }
    call.invokeExact(fd, how);
  }

  static void afterOptionSet(Descriptor descriptor, SocketOption<?> option, Object value) {
    if (option.equals(SO_SNDBUF) || option.equals(SO_RCVBUF)) {
      descriptor.onBufferSet(option.equals(SO_SNDBUF));
    } else if (option.name().equals("SO_OOBINLINE")) {
      descriptor.setUrgentInline(value.equals(true));
    }
  }

  static int connect(FileDescriptor fd, InetAddress address, int port, MethodHandle call)
      throws Throwable {
    ConnectTimer timer = Descriptors.of(fd).connectTimer();
    timer.begin();
    int result = (int) call.invokeExact(fd, address, port);
    timer.end();
    return result;
  }

  static void listen(FileDescriptor fd, int backlog, MethodHandle call) throws Throwable {
    Descriptors.of(fd).beforeListening();
    call.invokeExact(fd, backlog);
    Descriptors.of(fd).onListening();
  }

  static void close(Object dispatcher, FileDescriptor fd, MethodHandle call) throws Throwable {
    try {
      Descriptors.close(JdkDescriptors.numberOf(fd));
    } finally {
      call.invoke(dispatcher, fd);
    }
  }
}
