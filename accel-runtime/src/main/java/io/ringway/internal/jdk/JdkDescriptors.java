package io.ringway.internal.jdk;

import static java.lang.invoke.MethodType.methodType;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.net.InetSocketAddress;
import java.net.SocketImpl;

/** What any socket's descriptor must tell, through the JDK's own native methods. */
public final class JdkDescriptors {
  private static final int SOL_SOCKET = 1;
  private static final int SO_PROTOCOL = 38;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_SAVE_SYN = 27;

  private static final MethodHandle OF_SOCKET;
  private static final MethodHandle NUMBER;
  private static final MethodHandle SET_NUMBER;
  private static final MethodHandle LOCAL_ADDRESS;
  private static final MethodHandle REMOTE_ADDRESS;
  private static final MethodHandle INT_OPTION;

  static {
    try {
      Lookup jdk = JdkInternals.trustedLookup();
      Class<?> net = Class.forName("sun.nio.ch.Net", false, null);
      MethodType address = methodType(InetSocketAddress.class, FileDescriptor.class);
      OF_SOCKET = jdk.findGetter(SocketImpl.class, "fd", FileDescriptor.class);
      NUMBER = jdk.findGetter(FileDescriptor.class, "fd", int.class);
      SET_NUMBER = jdk.findSetter(FileDescriptor.class, "fd", int.class);
      LOCAL_ADDRESS = jdk.findStatic(net, "localAddress", address);
      REMOTE_ADDRESS = jdk.findStatic(net, "remoteAddress", address);
      INT_OPTION =
          jdk.findStatic(
              net,
              "getIntOption0",
              methodType(int.class, FileDescriptor.class, boolean.class, int.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw JdkInternals.unchecked(e);
    }
  }

  private JdkDescriptors() {}

  public static FileDescriptor of(SocketImpl socket) {
    try {
      return (FileDescriptor) OF_SOCKET.invokeExact(socket);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  public static int numberOf(FileDescriptor fd) {
    try {
      return (int) NUMBER.invokeExact(fd);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  /** An object for a descriptor that stays its owner's. Nothing closes it. */
  public static FileDescriptor borrow(int number) {
    FileDescriptor fd = new FileDescriptor();
    try {
      SET_NUMBER.invokeExact(fd, number);
      return fd;
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  public static boolean isTcp(FileDescriptor fd) throws IOException {
    try {
      return (int) INT_OPTION.invokeExact(fd, false, SOL_SOCKET, SO_PROTOCOL) == IPPROTO_TCP;
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  /** Makes a listener keep the SYN of each connection. Without it they only stay on the kernel. */
  public static void keepSyns(int listener) {
    try {
      SynOption.SET.invokeExact(borrow(listener), false, IPPROTO_TCP, TCP_SAVE_SYN, 1, false);
    } catch (Throwable notTcpOrUnknownJdk) {
      // Its connections to other containers will give their reason.
    }
  }

  /** Found only by a process that has a rendezvous folder. */
  private static final class SynOption {
    static final MethodHandle SET = JdkInternals.privileged(SynOption::find);

    private static MethodHandle find() {
      try {
        MethodType type =
            methodType(
                void.class,
                FileDescriptor.class,
                boolean.class,
                int.class,
                int.class,
                int.class,
                boolean.class);
        return JdkInternals.trustedLookup()
            .findStatic(Class.forName("sun.nio.ch.Net"), "setIntOption0", type);
      } catch (ReflectiveOperationException e) {
        throw JdkInternals.unchecked(e);
      }
    }
  }

  public static InetSocketAddress localAddress(FileDescriptor fd) throws IOException {
    return ask(LOCAL_ADDRESS, fd);
  }

  public static InetSocketAddress remoteAddress(FileDescriptor fd) throws IOException {
    return ask(REMOTE_ADDRESS, fd);
  }

  private static InetSocketAddress ask(MethodHandle address, FileDescriptor fd) throws IOException {
    try {
      return (InetSocketAddress) address.invokeExact(fd);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }
}
