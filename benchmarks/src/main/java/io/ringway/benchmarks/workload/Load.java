package io.ringway.benchmarks.workload;

/**
 * One stretch of traffic.
 *
 * @param rate messages a second, or {@link #FLAT_OUT}
 * @param everyConnection whether idle connections take part too, as they do in a warm-up
 */
public record Load(long nanos, int rate, boolean everyConnection) {
  public static final int FLAT_OUT = 0;

  public String encode() {
    return nanos + "," + rate + "," + everyConnection;
  }

  static Load decode(String text) {
    String[] fields = text.split(",", -1);
    return new Load(
        Long.parseLong(fields[0]), Integer.parseInt(fields[1]), Boolean.parseBoolean(fields[2]));
  }
}
