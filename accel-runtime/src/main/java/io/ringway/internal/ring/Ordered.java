package io.ringway.internal.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Ordered and atomic access to aligned words of shared memory, in native byte order. */
public final class Ordered {
  private static final VarHandle INT =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONG =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private Ordered() {}

  public static int getIntAcquire(ByteBuffer memory, int offset) {
    return (int) INT.getAcquire(memory, offset);
  }

  public static void putIntRelease(ByteBuffer memory, int offset, int value) {
    INT.setRelease(memory, offset, value);
  }

  public static int getAndSetInt(ByteBuffer memory, int offset, int value) {
    return (int) INT.getAndSet(memory, offset, value);
  }

  public static boolean compareAndSetInt(ByteBuffer memory, int offset, int expected, int value) {
    return INT.compareAndSet(memory, offset, expected, value);
  }

  public static long getLongAcquire(ByteBuffer memory, int offset) {
    return (long) LONG.getAcquire(memory, offset);
  }

  public static void putLongRelease(ByteBuffer memory, int offset, long value) {
    LONG.setRelease(memory, offset, value);
  }

  public static long getAndSetLong(ByteBuffer memory, int offset, long value) {
    return (long) LONG.getAndSet(memory, offset, value);
  }

  public static boolean compareAndSetLong(
      ByteBuffer memory, int offset, long expected, long value) {
    return LONG.compareAndSet(memory, offset, expected, value);
  }
}
