package io.ringway.internal.stats.runlog;

import io.ringway.internal.stats.runlog.RunLog.Interval;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Readings of some totals over a run of any length. When it is full it forgets every other one and
 * takes half as many from then on, so it loses detail but never a count. Not thread-safe.
 */
final class Timeline {
  static final int MAX_INTERVALS = 240;

  private record Reading(long millis, Map<String, Long> totals) {}

  private List<Reading> readings = new ArrayList<>(List.of(new Reading(0, Map.of())));
  private long ticksPerReading = 1;
  private long ticks;

  /** Counts a tick of the clock, and says whether a reading is due. */
  boolean tick() {
    return ++ticks % ticksPerReading == 0;
  }

  void add(long millis, Map<String, Long> totals) {
    readings.add(new Reading(millis, totals));
    if (readings.size() > MAX_INTERVALS) {
      List<Reading> thinned = new ArrayList<>();
      for (int i = 0; i < readings.size(); i += 2) {
        thinned.add(readings.get(i));
      }
      readings = thinned;
      ticksPerReading *= 2;
    }
  }

  /**
   * The intervals up to a last reading. A short last one joins its neighbour: its rate is noise.
   */
  List<Interval> until(long millis, Map<String, Long> totals) {
    List<Reading> all = new ArrayList<>(readings);
    int last = all.size() - 1;
    if (last > 0 && millis - all.get(last).millis() < all.get(last).millis() / last / 2) {
      all.remove(last);
    }
    all.add(new Reading(millis, totals));
    List<Interval> intervals = new ArrayList<>();
    for (int i = 1; i < all.size(); i++) {
      intervals.add(between(all.get(i - 1), all.get(i)));
    }
    return intervals;
  }

  private static Interval between(Reading from, Reading to) {
    Map<String, Long> changes = new LinkedHashMap<>(to.totals());
    changes.replaceAll((key, total) -> total - from.totals().getOrDefault(key, 0L));
    return new Interval(from.millis(), to.millis() - from.millis(), changes);
  }
}
