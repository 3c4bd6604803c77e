package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A socket, ring, pool or selector in a snapshot. Labels that do not apply to it are empty.
 *
 * @param id never given to anything else in the same process
 * @param open false for the record that a ring or pool with an anomaly leaves behind
 * @param socketId the id of a ring's socket, or 0 for a device's queue
 * @param name a ring's CQ manager, or a pool's name
 * @param setting the setting that sizes a pool
 */
public record Row(
    Scope scope,
    long id,
    boolean open,
    long socketId,
    String protocol,
    String state,
    String path,
    String reason,
    @Nullable InetSocketAddress local,
    @Nullable InetSocketAddress remote,
    String name,
    String setting,
    Map<String, Long> counters) {

  public long get(Counter counter) {
    return get(counter.key());
  }

  public long get(String key) {
    return counters.getOrDefault(key, 0L);
  }
}
