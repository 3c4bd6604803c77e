package io.ringway.internal.ring;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Where one request lies in its queue. It takes one or more entries, which wrap by index at the
 * queue's end.
 *
 * @param queue the queue's short name, such as "rq"
 * @param entries all of the queue's entries, and nothing else
 * @param position the ever-growing position of the request's first entry
 */
public record WorkRequest(
    String queue, ByteBuffer entries, int entryBytes, long position, int count) {

  /** A line for each entry that the request took: its index, and its bytes in hex. */
  public List<String> dump() {
    int depth = entries.capacity() / entryBytes;
    List<String> lines = new ArrayList<>();
    byte[] entry = new byte[entryBytes];
    for (int i = 0; i < Math.min(count, depth); i++) {
      int index = Math.floorMod(position + i, depth);
      entries.get(index * entryBytes, entry);
      lines.add(queue + "[" + index + "]: " + HexFormat.ofDelimiter(" ").formatHex(entry));
    }
    return lines;
  }
}
