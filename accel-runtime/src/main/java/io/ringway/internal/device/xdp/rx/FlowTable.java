package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.device.xdp.bpf.FlowKey;
import io.ringway.internal.os.Bpf;
import io.ringway.internal.wire.FrameParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;

/**
 * Says which inboxes a datagram is for, and keeps the XDP program's map to match. Any thread may
 * change it, and delivery takes no lock on it.
 */
public final class FlowTable {
  private static final int PORTS = 1 << 16;
  private static final Flow[] NONE = {};

  private record Flow(FlowKey key, Inbox inbox) {}

  private final Bpf bpf;
  private final int map;
  private final AtomicReferenceArray<Flow[]> byPort = new AtomicReferenceArray<>(PORTS);

  // Guarded by this.
  private final Set<FlowKey> inMap = new HashSet<>();
  private final Set<Flow> paused = new HashSet<>();

  public FlowTable(Bpf bpf, int map) {
    this.bpf = bpf;
    this.map = map;
  }

  /** Returns false if the map is full, and the flow's datagrams therefore stay on the kernel. */
  public synchronized boolean add(FlowKey key, Inbox inbox) {
    Flow[] before = flowsOn(key.port());
    Stream<Flow> added = Stream.of(new Flow(key, inbox));
    byPort.set(key.port(), Stream.concat(Arrays.stream(before), added).toArray(Flow[]::new));
    try {
      updateMap(key);
      return true;
    } catch (IOException full) {
      byPort.set(key.port(), before);
      return false;
    }
  }

  public synchronized void remove(FlowKey key, Inbox inbox) throws IOException {
    Flow gone = new Flow(key, inbox);
    Flow[] rest =
        Arrays.stream(flowsOn(key.port())).filter(flow -> !flow.equals(gone)).toArray(Flow[]::new);
    try {
      paused.add(gone);
      updateMap(key);
    } finally {
      paused.remove(gone);
      byPort.set(key.port(), rest);
    }
  }

  /** A paused flow is left to the kernel, but frames that were redirected earlier still arrive. */
  public synchronized void setPaused(FlowKey key, Inbox inbox, boolean pause) throws IOException {
    if (pause) {
      paused.add(new Flow(key, inbox));
    } else {
      paused.remove(new Flow(key, inbox));
    }
    updateMap(key);
  }

  private void updateMap(FlowKey key) throws IOException {
    boolean wanted =
        Arrays.stream(flowsOn(key.port()))
            .anyMatch(flow -> flow.key.equals(key) && !paused.contains(flow));
    if (wanted && !inMap.contains(key)) {
      bpf.put(map, key.encode(), 1);
      inMap.add(key);
    } else if (!wanted && inMap.contains(key)) {
      bpf.remove(map, key.encode());
      inMap.remove(key);
    }
  }

  /** Returns whether any socket wanted the datagram. A group may have several. */
  boolean deliver(FrameParser datagram, ByteBuffer frames) {
    boolean wanted = false;
    for (Flow flow : flowsOn(datagram.destinationPort())) {
      if (flow.key.matches(datagram)) {
        wanted |= flow.inbox.put(datagram, frames);
      }
    }
    return wanted;
  }

  private Flow[] flowsOn(int port) {
    Flow[] flows = byPort.get(port);
    return flows == null ? NONE : flows;
  }
}
