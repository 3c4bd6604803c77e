package io.ringway.internal.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/**
 * Ordered access to words of shared memory by address, in native byte order. A buffer's checks cost
 * a dozen instructions for each, which is a third of a short message's time.
 *
 * <p>Nothing is checked, so whatever a peer has written must be masked before it enters an address.
 */
public final class RawMemory {
  private static final MethodHandle GET_INT = find("getIntAcquire", int.class);
  private static final MethodHandle GET_LONG = find("getLongAcquire", long.class);
  private static final MethodHandle PUT_LONG = find("putLongRelease", void.class, long.class);

  private static final MethodHandle PUT_INT = find("putIntRelease", void.class, int.class);
  private static final MethodHandle SWAP_INT =
      find("compareAndSetInt", boolean.class, int.class, int.class);
  private static final MethodHandle SWAP_LONG =
      find("compareAndSetLong", boolean.class, long.class, long.class);
  private static final VarHandle ADDRESS = findAddress();
  private static final long UNLIKELY_WORD = 0x9E3779B97F4A7C15L;

  @SuppressWarnings({"UnusedVariable", "NonFinalStaticField"}) // See keep.
  private static int unlikelyWords;

  private RawMemory() {}

  /** Where a direct buffer starts. Whoever uses the address must keep its memory mapped. */
  public static long addressOf(ByteBuffer direct) {
    if (!direct.isDirect()) {
      throw new IllegalArgumentException("a heap buffer has no address");
    }
    return (long) ADDRESS.get((Buffer) direct);
  }

  public static int getIntAcquire(long address) {
    try {
      return (int) GET_INT.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  public static long getLongAcquire(long address) {
    try {
      return (long) GET_LONG.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  /** Starts a field's cache miss ahead of its use. */
  public static void prefetch(long address) {
    keep(getLongAcquire(address & -Long.BYTES)); // On aarch64 a misaligned ordered load can fault.
  }

  /** The same for the start of an object. */
  public static void prefetch(Object object) {
    try {
      keep((long) GET_LONG.invokeExact(object, 0L));
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  /** The compiler drops a load whose value nobody uses, even an ordered one. */
  private static void keep(long loaded) {
    if (loaded == UNLIKELY_WORD) {
      unlikelyWords++;
    }
  }

  public static void putIntRelease(long address, int value) {
    try {
      PUT_INT.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  public static void putLongRelease(long address, long value) {
    try {
      PUT_LONG.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  /** For a word that has one writer at a time. */
  public static void addToLong(long address, long amount) {
    putLongRelease(address, getLongAcquire(address) + amount);
  }

  public static boolean compareAndSetInt(long address, int expected, int value) {
    try {
      return (boolean) SWAP_INT.invokeExact((Object) null, address, expected, value);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  public static boolean compareAndSetLong(long address, long expected, long value) {
    try {
      return (boolean) SWAP_LONG.invokeExact((Object) null, address, expected, value);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }

  public static int getAndSetInt(long address, int value) {
    int old;
    do {
      old = getIntAcquire(address);
    } while (!compareAndSetInt(address, old, value));
    return old;
  }

  private static VarHandle findAddress() {
    try {
      return JdkInternals.trustedLookup().findVarHandle(Buffer.class, "address", long.class);
    } catch (ReflectiveOperationException e) {
      throw JdkInternals.unchecked(e);
    }
  }

  private static MethodHandle find(String name, Class<?> result, Class<?>... value) {
    try {
      MethodType type = MethodType.methodType(result, Object.class, long.class);
      return JdkInternals.unsafeMethod(name, type.appendParameterTypes(value));
    } catch (ReflectiveOperationException e) {
      throw JdkInternals.unchecked(e);
    }
  }
}
