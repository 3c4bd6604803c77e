package io.ringway.internal.os.jnr.ucx;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.kenai.jffi.Library;
import com.kenai.jffi.MemoryIO;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.jnr.Native;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Overrides variables for a while, for a library that reads nothing else. {@code setenv} frees and
 * shifts the array that another thread's {@code getenv} may be walking. This changes no array: it
 * points {@code environ} at a new one, and back.
 */
final class Environment implements AutoCloseable {
  private static final MemoryIO MEMORY = MemoryIO.getInstance();
  private static final long ENVIRON = Library.getDefault().getSymbolAddress("environ");

  private final long original;

  /** Never freed, since a reader may still be in it. */
  private final long replacement;

  Environment(Map<String, String> overrides) throws ErrnoException {
    original = currentArray();
    List<Long> entries = new ArrayList<>();
    for (long at = original; at != 0 && MEMORY.getAddress(at) != 0; at += Long.BYTES) {
      long entry = MEMORY.getAddress(at);
      String text = new String(MEMORY.getZeroTerminatedByteArray(entry), US_ASCII);
      if (!overrides.containsKey(text.split("=", 2)[0])) {
        entries.add(entry);
      }
    }
    for (Map.Entry<String, String> override : overrides.entrySet()) {
      byte[] text = (override.getKey() + "=" + override.getValue()).getBytes(US_ASCII);
      long entry = Native.allocateZeroed(text.length + 1);
      MEMORY.putByteArray(entry, text, 0, text.length);
      entries.add(entry);
    }
    replacement = Native.allocateZeroed((entries.size() + 1) * Long.BYTES);
    for (int i = 0; i < entries.size(); i++) {
      MEMORY.putAddress(replacement + (long) i * Long.BYTES, entries.get(i));
    }
    VarHandle.releaseFence();
    MEMORY.putAddress(ENVIRON, replacement);
  }

  static long currentArray() {
    return MEMORY.getAddress(ENVIRON);
  }

  @Override
  public void close() {
    // If somebody has added a variable since, the C library may have freed the original.
    if (currentArray() == replacement) {
      MEMORY.putAddress(ENVIRON, original);
    }
  }
}
