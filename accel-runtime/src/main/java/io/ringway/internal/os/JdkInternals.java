package io.ringway.internal.os;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.net.DatagramPacket;
import java.net.SocketImpl;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.spi.SelectorProvider;
import org.jspecify.annotations.Nullable;

/**
 * The one class that reaches into the JDK. The module jdk.unsupported exports {@code
 * sun.reflect.ReflectionFactory}, which makes any constructor callable with no flag and no warning.
 * It is itself called by reflection, because javac warns of it in a way that cannot be suppressed.
 */
public final class JdkInternals {
  private static final int APPLICATION_HOOKS_STEP = 1;
  private static final int LAST_EXIT_STEP = 9;

  private JdkInternals() {}

  /** False in a modular program or a trimmed runtime that leaves jdk.unsupported out. */
  public static boolean isReachable() {
    return ModuleLayer.boot().findModule("jdk.unsupported").isPresent();
  }

  /** A new instance of the provider that the JDK would have chosen on Linux. */
  public static SelectorProvider newDefaultProvider() {
    try {
      Class<?> epoll = Class.forName("sun.nio.ch.EPollSelectorProvider");
      return (SelectorProvider) constructor(epoll).newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "Ringway needs Linux, and a JDK with the module jdk.unsupported: " + e, e);
    }
  }

  /**
   * Makes a non-blocking channel that the selectors of {@code jdk} accept. It owns the descriptor,
   * and closes it when it is closed. If this throws, the descriptor is still the caller's.
   */
  public static Pipe.SourceChannel wrapDescriptor(SelectorProvider jdk, int fd) throws IOException {
    try {
      FileDescriptor descriptor = constructor(FileDescriptor.class, int.class).newInstance(fd);
      Class<?> source = Class.forName("sun.nio.ch.SourceChannelImpl");
      Pipe.SourceChannel channel =
          (Pipe.SourceChannel)
              constructor(source, SelectorProvider.class, FileDescriptor.class)
                  .newInstance(jdk, descriptor);
      channel.configureBlocking(false);
      return channel;
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      throw new IOException("Cannot make a channel of descriptor " + fd + ": " + cause, e);
    }
  }

  /** Makes the JDK's SOCKS client, given the {@link SocketImpl} that it is to speak through. */
  public static Constructor<?> socksClientConstructor() throws IOException {
    try {
      Class<?> socks = Class.forName("java.net.SocksSocketImpl");
      if (socks.getSuperclass().desiredAssertionStatus()) {
        throw new IOException("with system assertions on, the JDK refuses Ringway's sockets");
      }
      return constructor(socks, SocketImpl.class);
    } catch (ReflectiveOperationException e) {
      throw new IOException("this JDK's SOCKS client is out of reach: " + e, e);
    }
  }

  /** The descriptor of one of the JDK's own channels, or -1 if it is closed or will not tell. */
  public static int descriptorOf(SelectableChannel jdkChannel) {
    MethodHandle getter = DescriptorGetter.HANDLE;
    if (getter == null || !jdkChannel.isOpen()) {
      return -1;
    }
    try {
      return (int) getter.invokeExact(jdkChannel);
    } catch (Throwable notTheJdksChannel) {
      return -1;
    }
  }

  /**
   * Makes the JVM run {@code task} as it exits, just before it starts the shutdown hooks, of which
   * at least one must have been added. False if this JDK has no such place.
   */
  public static boolean runBeforeShutdownHooks(Runnable task) {
    try {
      Class<?> shutdown = Class.forName("java.lang.Shutdown");
      Lookup inside = lookupInside(shutdown);
      var steps =
          (Runnable[]) inside.findStaticVarHandle(shutdown, "hooks", Runnable[].class).get();
      Object lock = inside.findStaticVarHandle(shutdown, "lock", Object.class).get();
      synchronized (lock) {
        Runnable startHooks = steps[APPLICATION_HOOKS_STEP];
        if (startHooks == null) {
          return false;
        }
        steps[APPLICATION_HOOKS_STEP] =
            () -> {
              try {
                task.run();
              } finally {
                startHooks.run();
              }
            };
      }
      return true;
    } catch (ReflectiveOperationException | RuntimeException unknownJdk) {
      return false;
    }
  }

  /** Makes the JVM run {@code task} once the shutdown hooks have ended. False if it cannot. */
  public static boolean runAfterShutdownHooks(Runnable task) {
    try {
      Class<?> shutdown = Class.forName("java.lang.Shutdown");
      Lookup inside = lookupInside(shutdown);
      MethodType type = MethodType.methodType(void.class, int.class, boolean.class, Runnable.class);
      inside.findStatic(shutdown, "add", type).invoke(LAST_EXIT_STEP, true, task);
      return true;
    } catch (Throwable unknownJdkOrStepTaken) {
      return false;
    }
  }

  /** The most that a receive may put in the packet, which its length need not show. */
  public static int capacityOf(DatagramPacket packet) {
    return (int) PacketFields.CAPACITY.get(packet);
  }

  /** Sets the length as a receive does. The public setter would shrink the capacity too. */
  public static void setLengthKeepingCapacity(DatagramPacket packet, int length) {
    PacketFields.LENGTH.set(packet, length);
  }

  /** Whether the write in progress is a step of the JDK's {@code FileChannel.transferTo}. */
  public static boolean isCalledByFileTransfer() {
    return JdkCopyLoop.isCalling();
  }

  /**
   * From now on {@code FileChannel.transferTo} calls {@code detour} with the file, position, count
   * and target before it resorts to copying. A negative result declines. Call this once.
   */
  public static void divertFileTransfers(Instrumentation instrumentation, MethodHandle detour)
      throws IOException, ReflectiveOperationException, UnmodifiableClassException {
    JdkCopyLoop.divert(instrumentation, detour);
  }

  static Lookup lookupInside(Class<?> jdkClass) throws ReflectiveOperationException {
    return constructor(Lookup.class, Class.class).newInstance(jdkClass);
  }

  static Lookup trustedLookup() throws ReflectiveOperationException {
    int trustedModes = -1;
    return constructor(Lookup.class, Class.class, Class.class, int.class)
        .newInstance(Object.class, null, trustedModes);
  }

  private static final class PacketFields {
    static final VarHandle CAPACITY = find("bufLength");
    static final VarHandle LENGTH = find("length");

    private static VarHandle find(String name) {
      try {
        return trustedLookup().findVarHandle(DatagramPacket.class, name, int.class);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("this JDK's DatagramPacket has no " + name, e);
      }
    }
  }

  @SuppressWarnings("unchecked") // The factory's constructor makes the type that it is given.
  private static <T> Constructor<T> constructor(Class<T> type, Class<?>... parameters)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<T>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                type.getDeclaredConstructor(parameters));
  }

  /** Initialised on first use, since method handles are slow to start. */
  private static final class DescriptorGetter {
    static final @Nullable MethodHandle HANDLE = find();

    private static @Nullable MethodHandle find() {
      try {
        return trustedLookup()
            .findVirtual(
                Class.forName("sun.nio.ch.SelChImpl"), "getFDVal", MethodType.methodType(int.class))
            .asType(MethodType.methodType(int.class, SelectableChannel.class));
      } catch (ReflectiveOperationException | RuntimeException unknownJdk) {
        return null;
      }
    }
  }
}
