package io.ringway.internal.device.shm.arena;

import io.ringway.internal.config.RqKind;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.ring.RingLayout;

/** The sizes of one direction of a link, which its reader chooses. */
public record LaneShape(RingGeometry geometry, int backlogBytes) {
  public LaneShape {
    RingGeometry.requirePowerOfTwo("backlog size", backlogBytes, 64 << 10, 256 << 20);
  }

  /** The full ring, which starts where the lane's extent does. */
  public RingLayout ring() {
    return new RingLayout(0, geometry);
  }

  /** The most that a writer touches without using the backlog, which follows these bytes. */
  public int ringBytes() {
    return RingLayout.align(ring().end(), RingLayout.PAGE_BYTES);
  }

  public int extentBytes() {
    return RingLayout.align(ringBytes() + backlogBytes, ArenaLayout.LARGEST_PAGE_BYTES);
  }

  public static LaneShape of(Settings settings) {
    int rqDepth = settings.rqDepth();
    int cqDepth = settings.get(Setting.CQ_DEPTH);
    RingGeometry geometry =
        settings.get(Setting.RQ) == RqKind.STRIDING
            ? new RingGeometry(
                settings.get(Setting.RQ_STRIDE_SIZE),
                settings.get(Setting.RQ_STRIDE_COUNT),
                rqDepth,
                cqDepth)
            : RingGeometry.regular(settings.get(Setting.RQ_BUFFER_SIZE), rqDepth, cqDepth);
    return new LaneShape(geometry, settings.get(Setting.BACKLOG_SIZE));
  }
}
