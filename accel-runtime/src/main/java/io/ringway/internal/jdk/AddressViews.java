package io.ringway.internal.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** Buffers that can be aimed at any memory, for callers that have only its address. */
public final class AddressViews {
  private static final MethodHandle AIM;
  private static final ByteBuffer TEMPLATE;

  static {
    try {
      Lookup jdk = JdkInternals.trustedLookup();
      AIM = jdk.findSetter(Buffer.class, "address", long.class);
      // The constructor behind JNI's NewDirectByteBuffer, whose capacity became a long in JDK 21.
      Class<?> direct = Class.forName("java.nio.DirectByteBuffer");
      Class<?> capacity = Runtime.version().feature() < 21 ? int.class : long.class;
      TEMPLATE =
          (ByteBuffer)
              JdkInternals.constructor(direct, long.class, capacity)
                  .newInstance(0L, Integer.MAX_VALUE);
    } catch (ReflectiveOperationException e) {
      throw JdkInternals.unchecked(e);
    }
  }

  private AddressViews() {}

  /** It has no room until it is aimed. */
  public static ByteBuffer create() {
    return TEMPLATE.duplicate().limit(0);
  }

  /** Makes these bytes all that remains of a buffer from {@link #create}. */
  public static ByteBuffer aim(ByteBuffer view, long address, int length) {
    try {
      AIM.invokeExact((Buffer) view, address);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
    return view.position(0).limit(length);
  }
}
