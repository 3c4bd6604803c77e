package io.ringway.reader.source;

import com.kenai.jffi.ArrayFlags;
import com.kenai.jffi.CallContext;
import com.kenai.jffi.HeapInvocationBuffer;
import com.kenai.jffi.Invoker;
import com.kenai.jffi.Library;
import com.kenai.jffi.Type;

/** The reader's few calls of the C library. */
final class Libc {
  static final String NOT_LOADED =
      "the reader's native library did not load; keep the tarball's lib folder whole, or point its java.io.tmpdir at a folder that allows execution";

  private Libc() {}

  /** Takes up to four ints and byte arrays. Arguments left out are zero. */
  static int call(String function, Object... arguments) {
    Type[] types = new Type[4];
    for (int i = 0; i < types.length; i++) {
      types[i] =
          i < arguments.length && arguments[i] instanceof byte[] ? Type.POINTER : Type.SINT64;
    }
    CallContext signature = new CallContext(Type.SINT32, types);
    HeapInvocationBuffer buffer = new HeapInvocationBuffer(signature);
    for (int i = 0; i < types.length; i++) {
      Object argument = i < arguments.length ? arguments[i] : 0;
      if (argument instanceof byte[] bytes) {
        buffer.putArray(bytes, 0, bytes.length, ArrayFlags.IN | ArrayFlags.OUT);
      } else {
        buffer.putLong((Integer) argument);
      }
    }
    long address = Library.getDefault().getSymbolAddress(function);
    return Invoker.getInstance().invokeInt(signature, address, buffer);
  }
}
