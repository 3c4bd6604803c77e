package io.ringway.internal.stats.runlog;

import static io.ringway.internal.stats.runlog.RecordWriter.records;

import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.Traffic;
import io.ringway.internal.stats.runlog.RunLog.Incident;
import io.ringway.internal.stats.runlog.RunLog.Interval;
import io.ringway.internal.stats.runlog.RunLog.Place;
import io.ringway.internal.stats.runlog.RunLog.Run;
import io.ringway.internal.stats.runlog.RunLog.SettingValue;
import io.ringway.internal.stats.runlog.RunLog.Sizes;
import io.ringway.internal.stats.runlog.RunLog.Total;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/** The record of each region: how it is written, and how it is read. */
final class Regions {
  /** Where HdrHistogram's encoding gives its precision, by which its decoder allocates. */
  private static final int SIGNIFICANT_DIGITS_OFFSET = 12;

  /** A histogram of a few bytes can stand for a thousand buckets. A log has two. */
  private static final int MAX_HISTOGRAMS = 16;

  private Regions() {}

  static int maxRecords(Region region) {
    return region == Region.MESSAGE_SIZES ? MAX_HISTOGRAMS : RecordReader.MAX_RECORDS;
  }

  static byte[] encode(RunLog log, Region region) {
    return switch (region) {
      case PROCESS -> records(log.process(), Regions::write);
      case SETTINGS -> records(log.settings(), Regions::write);
      case TOTALS -> records(log.totals(), Regions::write);
      case PEERS -> records(log.peers(), Regions::write);
      case PORTS -> records(log.ports(), Regions::write);
      case MESSAGE_SIZES -> records(log.messageSizes(), Regions::write);
      case TIMELINE -> records(log.timeline(), Regions::write);
      case REASONS -> records(log.reasons(), Regions::write);
      case ANOMALIES -> records(log.anomalies(), Regions::write);
    };
  }

  private static void write(Run run, RecordWriter out) {
    out.number(run.pid()).number(run.startMillis()).number(run.endMillis());
    out.text(run.name()).text(run.host()).text(run.jdk()).text(run.release());
  }

  private static void write(SettingValue setting, RecordWriter out) {
    out.text(setting.key()).text(setting.value()).flag(setting.changed());
  }

  private static void write(Total total, RecordWriter out) {
    out.text(total.key()).text(total.unit()).flag(total.gauge()).number(total.value());
  }

  private static void write(Traffic traffic, RecordWriter out) {
    out.text(traffic.protocol()).text(traffic.address()).number(traffic.sockets());
    out.number(traffic.rxBytes()).number(traffic.txBytes()).number(traffic.acceleratedBytes());
  }

  private static void write(Sizes sizes, RecordWriter out) {
    ByteBuffer encoded = ByteBuffer.allocate(sizes.histogram().getNeededByteBufferCapacity());
    int length = sizes.histogram().encodeIntoByteBuffer(encoded);
    out.text(sizes.direction()).bytes(Arrays.copyOf(encoded.array(), length));
  }

  private static void write(Interval interval, RecordWriter out) {
    out.number(interval.startMillis()).number(interval.millis());
    out.bytes(
        records(
            interval.changes().entrySet(),
            (change, inner) -> inner.text(change.getKey()).number(change.getValue())));
  }

  private static void write(ReasonTally reason, RecordWriter out) {
    out.text(reason.key()).text(reason.advice());
    out.number(reason.sockets()).number(reason.kernelBytes());
    out.bytes(records(reason.peers(), Regions::write));
  }

  private static void write(Peer peer, RecordWriter out) {
    out.text(peer.protocol()).text(peer.address()).number(peer.localPort());
    out.number(peer.sockets()).number(peer.kernelBytes());
  }

  private static void write(Incident incident, RecordWriter out) {
    out.text(incident.counter()).number(incident.count());
    out.text(incident.title()).text(incident.advice());
    out.bytes(
        records(
            incident.places(), (place, inner) -> inner.text(place.name()).number(place.count())));
  }

  static Run run(RecordReader in) throws DataFormatException {
    return new Run(
        in.number(), in.number(), in.number(), in.value(), in.value(), in.value(), in.value());
  }

  static SettingValue setting(RecordReader in) throws DataFormatException {
    return new SettingValue(in.name(), in.value(), in.flag());
  }

  static Total total(RecordReader in) throws DataFormatException {
    return new Total(in.name(), in.name(), in.flag(), in.number());
  }

  static Traffic traffic(RecordReader in) throws DataFormatException {
    return new Traffic(in.name(), in.name(), in.number(), in.number(), in.number(), in.number());
  }

  static Sizes sizes(RecordReader in) throws DataFormatException {
    String direction = in.name();
    ByteBuffer encoded = in.bytes();
    try {
      if (encoded.getInt(SIGNIFICANT_DIGITS_OFFSET) != 1) {
        throw new DataFormatException("a histogram has more than one significant digit");
      }
      Histogram histogram = Histogram.decodeFromByteBuffer(encoded, 0);
      histogram.recordedValues().forEach(bucket -> {}); // Counts that overflow fail only here.
      return new Sizes(direction, histogram);
    } catch (RuntimeException e) {
      throw new DataFormatException("a histogram does not decode");
    }
  }

  static Interval interval(RecordReader in) throws DataFormatException {
    Map<String, Long> changes = new LinkedHashMap<>();
    Interval interval = new Interval(in.number(), in.number(), changes);
    RecordReader.records(in.bytes(), change -> Map.entry(change.name(), change.number()))
        .forEach(change -> changes.put(change.getKey(), change.getValue()));
    return interval;
  }

  static ReasonTally reason(RecordReader in) throws DataFormatException {
    return new ReasonTally(
        in.name(),
        in.sentence(),
        in.number(),
        in.number(),
        in.hasMore() ? RecordReader.records(in.bytes(), Regions::peer) : List.of());
  }

  private static Peer peer(RecordReader in) throws DataFormatException {
    return new Peer(in.name(), in.name(), (int) in.number(), in.number(), in.number());
  }

  static Incident incident(RecordReader in) throws DataFormatException {
    return new Incident(
        in.name(),
        in.number(),
        in.sentence(),
        in.sentence(),
        RecordReader.records(in.bytes(), place -> new Place(place.name(), place.number())));
  }
}
