package io.ringway.internal.os.jnr;

import io.ringway.internal.os.ErrnoException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Zeroed native memory for the length of one call, for a struct to point at. */
public record Block(long address, ByteBuffer bytes) implements AutoCloseable {
  public static Block of(int size) throws ErrnoException {
    long address = Native.allocateZeroed(size);
    return new Block(address, Native.view(address, size));
  }

  /** A struct that nothing points at, and that can therefore be passed as an array. */
  public static ByteBuffer struct(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
  }

  @SuppressWarnings("ByteBufferBackingArray") // A struct starts where its array does.
  public static byte[] arrayOf(ByteBuffer struct) {
    return struct.array();
  }

  @Override
  public void close() {
    Native.C.free(address);
  }
}
