package io.ringway.internal.os.jnr;

import io.ringway.internal.os.SocketDrops;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** {@link SocketDrops} through SO_MEMINFO. */
public final class JnrSocketDrops implements SocketDrops {
  private static final int SOL_SOCKET = 1;
  private static final int SO_MEMINFO = 55;
  private static final int SK_MEMINFO_DROPS = 8 * Integer.BYTES;
  private static final int MEMINFO_BYTES = SK_MEMINFO_DROPS + Integer.BYTES;

  /** Makes one call, so that no thread of the program's is the first and has to link it. */
  public JnrSocketDrops() {
    long unused = of(-1);
  }

  @Override
  public long of(int descriptor) {
    byte[] info = new byte[MEMINFO_BYTES];
    int[] length = {info.length};
    if (Native.C.getsockopt(descriptor, SOL_SOCKET, SO_MEMINFO, info, length) != 0
        || length[0] < MEMINFO_BYTES) {
      return UNKNOWN;
    }
    return Integer.toUnsignedLong(
        ByteBuffer.wrap(info).order(ByteOrder.nativeOrder()).getInt(SK_MEMINFO_DROPS));
  }
}
