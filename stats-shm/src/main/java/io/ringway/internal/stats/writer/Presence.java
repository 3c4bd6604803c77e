package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.format.Fields;
import io.ringway.internal.stats.format.Layout.PresenceRecord;
import io.ringway.internal.stats.format.Layout.RegionEntry;
import io.ringway.internal.stats.format.Layout.RegionType;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import org.jspecify.annotations.Nullable;

/**
 * Shows readers in other containers which one this is, and that it lives. They cannot see its pid,
 * and a paused process has no heartbeat, but the kernel keeps its lock exactly until it ends.
 */
final class Presence {
  private final Segment segment;
  private final int record;
  private @Nullable FileLock lock;

  Presence(Segment segment) {
    this.segment = segment;
    record = segment.offset(RegionType.PRESENCE);
    Fields.putText(
        segment.memory,
        record + PresenceRecord.HOST_NAME,
        PresenceRecord.HOST_NAME_BYTES,
        Proc.hostName());
    renewLock();
    VarHandle.releaseFence();
    segment.memory.putInt(Segment.entry(RegionType.PRESENCE) + RegionEntry.USED, 1);
  }

  /**
   * A process loses its locks when it closes any descriptor of the file, as a program that reads
   * its own segment does. Two bytes take turns, so that renewing leaves no gap.
   */
  void renewLock() {
    FileLock old = lock;
    try {
      FileLock next = segment.tryLock(old == null ? 0 : 1 - old.position());
      if (next != null) {
        lock = next;
        segment.memory.putInt(record + PresenceRecord.LOCKS, 1);
        if (old != null) {
          old.release();
        }
      }
    } catch (IOException | OverlappingFileLockException noLock) {
      segment.memory.putInt(record + PresenceRecord.LOCKS, 0); // Readers go by the heartbeat.
    }
  }
}
