package io.ringway.internal.trace;

import io.ringway.internal.config.LogLevel;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.writer.Stats;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The process's log level, packet trace and capture. Any thread may call any method. */
public final class Tracer {
  private static final int MAX_CONTROL_CHARS = 1000;

  /** Static, so that the test on each packet is one load from a fixed address. */
  private static volatile boolean on;

  private final Stats stats;
  private final Output output;
  private final int payloadBytes;
  private final @Nullable Capture capture;
  private final Errors errors;
  private volatile LogLevel level;

  public Tracer(Settings settings, Stats stats, Output output) {
    this.stats = stats;
    this.output = output;
    payloadBytes = settings.get(Setting.LOG_PAYLOAD);
    level = settings.get(Setting.LOG_LEVEL);
    Optional<Path> file = settings.get(Setting.TRACE_PCAP);
    long limit = settings.get(Setting.TRACE_PCAP_LIMIT);
    capture = file.isPresent() ? new Capture(PcapFile.open(file.get(), limit, output)) : null;
    errors = new Errors(stats, output);
    publish();
  }

  /** Whether anything wants packets. A data path asks this first, and makes nothing unless so. */
  public static boolean isOn() {
    return on;
  }

  public Errors errors() {
    return errors;
  }

  /** Begins to follow a connection that has just got its link, whether tracing is on or not. */
  public StreamTrace openStream(Flow flow, boolean client) {
    return new StreamTrace(this, flow, capture == null ? null : capture.join(flow, client));
  }

  public void datagram(Heading heading, Flow flow, Payload payload) {
    packet(heading, "udp", flow, "length=" + payload.length(), payload);
    if (capture != null) {
      capture.datagram(heading, flow, payload);
    }
  }

  public boolean logsControl() {
    return level != LogLevel.WARN;
  }

  /** Logs a device's own message, if the level asks for it. Its text is the decoded message. */
  public void control(Heading heading, String peer, int length, Object message) {
    if (logsControl()) {
      String text = Text.printable(message.toString());
      if (text.length() > MAX_CONTROL_CHARS) {
        text = Text.printable(text.substring(0, MAX_CONTROL_CHARS)) + "...";
      }
      line(heading, "control " + Text.printable(peer) + " length=" + length + " " + text);
    }
  }

  /** Once a second: takes the owner's request for another level, and tidies up. */
  public void tick() {
    LogLevel wanted = LogLevel.ofCode(stats.takeLevelRequest()).orElse(level);
    if (wanted != level) {
      output.trace(now() + " the log level is now " + wanted);
      level = wanted;
    }
    publish();
    errors.tick();
  }

  void packet(Heading heading, String protocol, Flow flow, String fields, Payload payload) {
    if (level == LogLevel.DATA) {
      boolean shown = payloadBytes > 0 && payload.length() > 0;
      line(
          heading,
          String.join(
                  " ",
                  protocol,
                  word(flow.path()),
                  Text.address(flow.from(heading)),
                  ">",
                  Text.address(flow.to(heading)),
                  "socket=" + flow.socket().id(),
                  fields)
              + (shown ? " payload=" + payload.quote(payloadBytes) : ""));
    }
  }

  /** The segment comes last, so that a level seen there is in force. */
  private void publish() {
    boolean wanted = level == LogLevel.DATA || (capture != null && capture.isOpen());
    if (wanted != isOn()) {
      turn(wanted);
    }
    errors.showPayload(level == LogLevel.DATA ? payloadBytes : 0);
    stats.showLogLevel(level.code());
  }

  private static void turn(boolean wanted) {
    on = wanted;
  }

  private void line(Heading heading, String text) {
    output.trace(now() + " " + word(heading) + " " + text);
  }

  private static String now() {
    return Clock.FORMAT.format(Instant.now());
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Loaded with the first line, which spares every other process's start. */
  private static final class Clock {
    static final DateTimeFormatter FORMAT =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
  }
}
