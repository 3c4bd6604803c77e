package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout;
import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.format.Layout.PortsRecord;
import io.ringway.internal.stats.format.Layout.ReasonRecord;
import io.ringway.internal.stats.format.Layout.RegionType;
import io.ringway.internal.stats.format.Regions;
import io.ringway.internal.stats.format.Regions.Region;
import io.ringway.internal.stats.format.SegmentException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Which TCP connections a process's Ringway carries, and what it says of the others. */
public final class Carried {
  private static final int MAX_RECORDS = 1 << 14;

  private final int[] sortedEntries;
  private final String gap;
  private final boolean fabricOnTcp;
  private final String reason;
  private final String advice;

  private Carried(int[] entries, String gap, boolean fabricOnTcp, String reason, String advice) {
    Arrays.sort(entries);
    sortedEntries = entries;
    this.gap = gap;
    this.fabricOnTcp = fabricOnTcp;
    this.reason = reason;
    this.advice = advice;
  }

  /** For a process in which Ringway has not started. */
  public static Carried nothing() {
    return without("");
  }

  public static Carried parse(ByteBuffer segment) throws SegmentException {
    ByteBuffer memory = segment.duplicate().order(Layout.ORDER);
    Regions regions = new Regions(memory);
    if (!regions.has(RegionType.PORTS)) {
      return without("the process runs an older release of Ringway");
    }
    Region ports = regions.find(RegionType.PORTS, PortsRecord.BYTES, MAX_RECORDS);
    int[] entries = new int[ports.used() * PortsRecord.ENTRIES];
    for (int i = 0; i < entries.length; i++) {
      int record = ports.offsetOf(i / PortsRecord.ENTRIES);
      entries[i] = memory.getInt(record + i % PortsRecord.ENTRIES * Integer.BYTES);
    }
    Region reasons = regions.find(RegionType.REASONS, ReasonRecord.BYTES, 1 << Byte.SIZE);
    int code = memory.getInt(Header.UNSEEN_REASON);
    if (code < 0 || code >= reasons.used()) {
      throw Regions.damaged("it has no reason " + code);
    }
    int at = reasons.offsetOf(code);
    boolean incomplete = memory.getInt(Header.PORTS_INCOMPLETE) != 0;
    return new Carried(
        entries,
        incomplete
            ? "the segment had no room to list all the connections that Ringway carries"
            : "",
        memory.getInt(Header.FABRIC_ON_TCP) != 0,
        Fields.getText(memory, at + ReasonRecord.NAME, ReasonRecord.NAME_BYTES),
        Fields.getText(memory, at + ReasonRecord.ADVICE, ReasonRecord.ADVICE_BYTES));
  }

  private static Carried without(String gap) {
    Reason reason = Reason.NOT_STARTED;
    return new Carried(new int[0], gap, false, reason.key(), reason.advice());
  }

  /** Whether a connection with these ports is carried, or was until lately. */
  public boolean has(int localPort, int remotePort) {
    return Arrays.binarySearch(sortedEntries, PortsRecord.entry(localPort, remotePort)) >= 0;
  }

  /** Whether the entry of a closed connection may have been given to another by now. */
  public boolean mayHaveForgotten() {
    return Arrays.stream(sortedEntries).filter(entry -> entry != 0).count()
        > PortsRecord.CLOSED_KEPT;
  }

  /** Why {@link #has} may miss a carried connection, or empty if it cannot. */
  public String gap() {
    return gap;
  }

  /** Whether connections with other hosts may be the fabric's own. */
  public boolean fabricOnTcp() {
    return fabricOnTcp;
  }

  /** The reason to give for the connections that are not carried. */
  public String reason() {
    return reason;
  }

  public String advice() {
    return advice;
  }
}
