package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.MEMORY;

/** Native copies of arrays, each for one call. Nothing here changes {@link Native#errno}. */
final class Copies {
  private Copies() {}

  static long nativeCopyOf(byte[] array) {
    long copy = allocate(array.length);
    MEMORY.putByteArray(copy, array, 0, array.length);
    return copy;
  }

  static long nativeCopyOf(int[] array) {
    long copy = allocate((long) array.length * Integer.BYTES);
    MEMORY.putIntArray(copy, array, 0, array.length);
    return copy;
  }

  static long nativeCopyOf(long[] array) {
    long copy = allocate((long) array.length * Long.BYTES);
    MEMORY.putLongArray(copy, array, 0, array.length);
    return copy;
  }

  static void copyBackAndFree(long copy, byte[] array) {
    MEMORY.getByteArray(copy, array, 0, array.length);
    discard(copy);
  }

  static void copyBackAndFree(long copy, int[] array) {
    MEMORY.getIntArray(copy, array, 0, array.length);
    discard(copy);
  }

  static void copyBackAndFree(long copy, long[] array) {
    MEMORY.getLongArray(copy, array, 0, array.length);
    discard(copy);
  }

  static void discard(long copy) {
    MEMORY.freeMemory(copy);
  }

  private static long allocate(long bytes) {
    long address = MEMORY.allocateMemory(Math.max(1, bytes), false);
    if (address == 0) {
      throw new OutOfMemoryError("No native memory for the argument of a system call");
    }
    return address;
  }
}
