package io.ringway.internal.stats;

/**
 * A counter as a segment describes it. A later release's segment may have some not in {@link
 * Counter}.
 */
public record CounterInfo(String key, Scope scope, Counter.Kind kind, String unit, String help) {
  public boolean isGauge() {
    return kind == Counter.Kind.GAUGE;
  }
}
