package io.ringway.internal.jdk;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.net.DatagramPacket;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.spi.SelectorProvider;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * The one way into the JDK. The module jdk.unsupported exports {@code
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

  /** False on any system but Linux. */
  public static boolean hasEpollProvider() {
    return Class.forName(Object.class.getModule(), JdkProvider.EPOLL) != null;
  }

  /**
   * A new instance of the provider that the JDK would have chosen.
   *
   * @throws IllegalStateException if it is out of reach
   */
  @SuppressWarnings("removal")
  public static SelectorProvider newDefaultProvider() {
    return java.security.AccessController.doPrivileged(new JdkProvider());
  }

  /**
   * Finds all that a device will need of the JDK, so that a JDK of another shape keeps its sockets
   * on the kernel, and does not fail in the middle of a read.
   */
  public static void requireWhatDevicesUse() throws IOException {
    Members.find();
    try {
      long unused = RawMemory.addressOf(ByteBuffer.allocateDirect(0));
    } catch (LinkageError e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /**
   * Makes a non-blocking channel that the selectors of {@code jdk} accept. It owns the descriptor,
   * and closes it when it is closed. If this throws, the descriptor is still the caller's.
   */
  public static Pipe.SourceChannel wrapDescriptor(SelectorProvider jdk, int fd) throws IOException {
    try {
      Members members = Members.find();
      FileDescriptor descriptor = members.newDescriptor.newInstance(fd);
      Pipe.SourceChannel channel = members.newSource.newInstance(jdk, descriptor);
      channel.configureBlocking(false);
      return channel;
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      throw new IOException("Cannot make a channel of descriptor " + fd + ": " + cause, e);
    }
  }

  /** The descriptor of one of the JDK's own channels, or -1 if it is closed or will not tell. */
  public static int descriptorOf(SelectableChannel jdkChannel) {
    try {
      return jdkChannel.isOpen() ? (int) Members.find().descriptorOf.invokeExact(jdkChannel) : -1;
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
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownJdk) {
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

  /** Whether a class's static initialiser has run. True if this JDK will not tell. */
  public static boolean isInitialised(Class<?> type) {
    try {
      MethodType question = MethodType.methodType(boolean.class, Class.class);
      return !(boolean) unsafeMethod("shouldBeInitialized", question).invoke(type);
    } catch (Throwable unknownJdk) {
      return true;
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

  /**
   * Has a class of this package find what it needs of the JDK, whatever the caller's permissions.
   * Throws a LinkageError on a JDK of another shape.
   */
  public static void initialise(Class<?> type) {
    privileged(new Initialisation(type));
  }

  private record Initialisation(Class<?> type) implements PrivilegedAction<Class<?>> {
    @Override
    public Class<?> run() {
      try {
        return Class.forName(type.getName(), true, type.getClassLoader());
      } catch (ClassNotFoundException e) {
        throw unchecked(e);
      }
    }
  }

  /** For what a handle to a method that declares no exception has thrown. */
  static Error unchecked(Throwable thrown) {
    return thrown instanceof Error error
        ? error
        : new LinkageError("this JDK is not as Ringway expects: " + thrown, thrown);
  }

  /** The same for a method that declares IOException. It throws whatever else it is given. */
  public static IOException asIoFailure(Throwable thrown) {
    if (thrown instanceof IOException failure) {
      return failure;
    }
    if (thrown instanceof RuntimeException misuse) {
      throw misuse;
    }
    throw unchecked(thrown);
  }

  /** For a look-up that may first be needed on a thread with only the program's permissions. */
  @SuppressWarnings("removal")
  static <T extends @Nullable Object> T privileged(PrivilegedAction<T> lookUp) {
    return java.security.AccessController.doPrivileged(lookUp);
  }

  /** A method of the JDK's own Unsafe, which unlike the public one prints no warning. */
  static MethodHandle unsafeMethod(String name, MethodType type)
      throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
    Lookup trusted = trustedLookup();
    return trusted.bind(trusted.findStaticVarHandle(unsafe, "theUnsafe", unsafe).get(), name, type);
  }

  static Lookup lookupInside(Class<?> jdkClass) throws ReflectiveOperationException {
    return constructor(Lookup.class, Class.class).newInstance(jdkClass);
  }

  static Lookup trustedLookup() throws ReflectiveOperationException {
    int trustedModes = -1;
    return constructor(Lookup.class, Class.class, Class.class, int.class)
        .newInstance(Object.class, null, trustedModes);
  }

  /** Constants, for the compiler's sake. No socket gets here unless its device found them. */
  private static final class PacketFields {
    static final VarHandle CAPACITY;
    static final VarHandle LENGTH;

    static {
      try {
        CAPACITY = Members.find().packetCapacity;
        LENGTH = Members.find().packetLength;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @SuppressWarnings("unchecked") // The factory's constructor makes the type that it is given.
  static <T> Constructor<T> constructor(Class<T> type, Class<?>... parameters)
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

  /** What devices use. Found on first use, since method handles are slow to start. */
  private static final class Members {
    static volatile @Nullable Members found;

    final Constructor<FileDescriptor> newDescriptor;
    final Constructor<? extends Pipe.SourceChannel> newSource;
    final MethodHandle descriptorOf;
    final VarHandle packetCapacity;
    final VarHandle packetLength;

    private Members() throws ReflectiveOperationException {
      newDescriptor = constructor(FileDescriptor.class, int.class);
      newSource =
          constructor(
              Class.forName("sun.nio.ch.SourceChannelImpl").asSubclass(Pipe.SourceChannel.class),
              SelectorProvider.class,
              FileDescriptor.class);
      Lookup trusted = trustedLookup();
      descriptorOf =
          trusted
              .findVirtual(
                  Class.forName("sun.nio.ch.SelChImpl"),
                  "getFDVal",
                  MethodType.methodType(int.class))
              .asType(MethodType.methodType(int.class, SelectableChannel.class));
      packetCapacity = trusted.findVarHandle(DatagramPacket.class, "bufLength", int.class);
      packetLength = trusted.findVarHandle(DatagramPacket.class, "length", int.class);
    }

    static Members find() throws IOException {
      Members members = found;
      if (members == null) {
        try {
          members = new Members();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
          throw new IOException("this JDK is not as Ringway expects: " + e, e);
        }
        found = members;
      }
      return members;
    }
  }
}
