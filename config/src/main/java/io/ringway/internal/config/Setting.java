package io.ringway.internal.config;

import static io.ringway.internal.config.Units.KIB;
import static io.ringway.internal.config.Units.MIB;

import io.ringway.internal.config.Syntax.Amount;
import io.ringway.internal.config.Syntax.Choice;
import io.ringway.internal.config.Syntax.Flag;
import io.ringway.internal.config.Syntax.Interfaces;
import io.ringway.internal.config.Syntax.Limit;
import io.ringway.internal.config.Syntax.Location;
import io.ringway.internal.config.Syntax.Rules;
import io.ringway.internal.config.Syntax.Time;
import io.ringway.internal.config.Syntax.Uids;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The table of settings. Parsing, validation, messages and docs/reference/settings.md follow from a
 * row.
 */
public final class Setting<T> {
  static final String PREFIX = "ringway.";

  private static final List<Setting<?>> TABLE = new ArrayList<>();

  public static final Setting<Optional<Path>> CONFIG =
      row("config", new Location(), Optional.empty(), "A properties file of further settings.");

  public static final Setting<Profile> PROFILE =
      row(
          "profile",
          new Choice<>(List.of(Profile.values())),
          Profile.DEFAULT,
          "Trades CPU for latency: with `latency` a waiting thread spins for longer, and with `efficient` never.");

  public static final Setting<UpgradeMode> UPGRADE =
      row(
          "upgrade",
          new Choice<>(List.of(UpgradeMode.values())),
          UpgradeMode.AUTO,
          "When a connection moves to rings: `auto` once it has shown some traffic, `eager` at"
              + " connect, with its first write waiting up to 2 s if the peer is `eager` too,"
              + " `off` never.");

  public static final Setting<Integer> UPGRADE_AFTER =
      row(
          "upgrade.after",
          Amount.count(0, 1_000_000),
          8,
          "Reads and writes that a connection makes before `auto` tries an upgrade. A"
              + " `SocketChannel` to a known peer skips the wait where the last eight connections"
              + " each made twice as many.");

  public static final Setting<List<Rule>> INCLUDE =
      row(
          "include",
          new Rules(),
          List.of(),
          "If set, only connections that match one of these rules are accelerated.");

  public static final Setting<List<Rule>> EXCLUDE =
      row(
          "exclude",
          new Rules(),
          List.of(),
          "Connections that match one of these rules stay on the kernel, even if included.");

  public static final Setting<Set<Integer>> TRUST_UIDS =
      row(
          "trust.uids",
          new Uids(),
          Set.of(),
          "Users besides this process's own to share memory with. Each side must trust the other.");

  public static final Setting<Optional<Path>> RENDEZVOUS_DIR =
      row(
          "rendezvous.dir",
          new Location(),
          Optional.empty(),
          "The folder in which [containers](../guides/containers.md) on one host meet. If unset, /run/ringway, if that exists and not everyone may write to it.");

  public static final Setting<Boolean> RENDEZVOUS_PROBE =
      row(
          "rendezvous.probe",
          new Flag(),
          true,
          "Whether a server sends a datagram to make sure that it has found the right client in the folder. Turn it off only if no two containers that share the folder can have one address.");

  public static final Setting<Boolean> SOCKETS =
      row(
          "sockets",
          new Flag(),
          true,
          "Whether the agent accelerates the sockets of `java.net`: `Socket`, `ServerSocket`, `DatagramSocket` and `MulticastSocket`.");

  public static final Setting<RqKind> RQ =
      row(
          "rq",
          new Choice<>(List.of(RqKind.values())),
          RqKind.STRIDING,
          "The receive queue: `striding` packs many packets into a buffer, `regular` gives each"
              + " packet its own.");

  public static final Setting<Integer> RQ_STRIDE_SIZE =
      row(
          "rq.stride.size",
          Amount.powerOfTwoSize(64, 4 * KIB),
          64,
          "Bytes in a stride of a striding receive queue.");

  public static final Setting<Integer> RQ_STRIDE_COUNT =
      row(
          "rq.stride.count",
          Amount.powerOfTwoCount(8, 8192),
          512,
          "Strides in a buffer of a striding receive queue.");

  public static final Setting<Integer> RQ_BUFFER_SIZE =
      row(
          "rq.buffer.size",
          Amount.powerOfTwoSize(256, 32 * KIB),
          2 * KIB,
          "Bytes in a buffer of a regular receive queue.");

  public static final Setting<Integer> RQ_DEPTH =
      row(
          "rq.depth",
          Amount.powerOfTwoCount(4, 65_536).withAuto(),
          0,
          "Buffers in a receive queue, 256m in all at most. `auto` is as many as make 256k, and"
              + " at least 4.");

  public static final Setting<Integer> CQ_DEPTH =
      row(
          "cq.depth",
          Amount.powerOfTwoCount(8, 65_536),
          512,
          "Entries in a completion queue: the packets that a ring can hold.");

  public static final Setting<Integer> BACKLOG_SIZE =
      row(
          "backlog.size",
          Amount.powerOfTwoSize(64 * KIB, 256 * MIB),
          4 * MIB,
          "Bytes that a TCP writer can send beyond a full ring before it must wait. They take memory only until they are read.");

  public static final Setting<Long> MEMORY_LIMIT =
      row(
          "memory.limit",
          new Limit(64 * KIB),
          0L,
          "The most [memory](../guides/operating.md#memory) that the process's rings may take. `auto` is a third of the container's or host's memory beyond the heap, but from a 64th to a quarter of the whole.");

  public static final Setting<List<Cidr>> FABRIC_NETWORKS =
      row(
          "fabric.networks",
          new Syntax.Networks(),
          List.of(),
          "Connections with other hosts in these networks move to UCX.");

  public static final Setting<Optional<Path>> FABRIC_SECRET_FILE =
      row(
          "fabric.secret-file",
          new Location(),
          Optional.empty(),
          "The secret that the fabric's hosts share: at least 32 bytes, for its owner alone.");

  public static final Setting<String> FABRIC_TRANSPORTS =
      row(
          "fabric.transports",
          new Syntax.Transports(),
          "ib",
          "The transports that UCX may use. `ib` is all of InfiniBand and RoCE, and nothing else.");

  public static final Setting<Duration> FABRIC_TIMEOUT =
      row(
          "fabric.timeout",
          new Time(Duration.ofSeconds(2), Duration.ofHours(1)), // Heartbeats are a second apart.
          Duration.ofSeconds(30),
          "How long a fabric peer may be silent before its connections are reset.");

  public static final Setting<List<String>> XDP_INTERFACES =
      row(
          "xdp.interfaces",
          new Interfaces(),
          List.of(),
          "Ethernet interfaces whose IPv4 UDP goes through AF_XDP, past the kernel and its"
              + " firewall.");

  public static final Setting<Integer> XDP_DEPTH =
      row(
          "xdp.depth",
          Amount.powerOfTwoCount(64, 65_536),
          1024,
          "Datagrams that each queue of an XDP interface, and each socket on one, can hold. Each"
              + " takes 2k.");

  public static final Setting<List<String>> XDP_UNTAGGED =
      row(
          "xdp.untagged",
          new Interfaces(),
          List.of(),
          "XDP interfaces that skip the [VLAN check](../guides/xdp.md#vlans), because you know that no tagged frame reaches them.");

  public static final Setting<Boolean> XDP_ZEROCOPY =
      row(
          "xdp.zerocopy",
          new Flag(),
          false,
          "Whether XDP uses [zero-copy mode](../guides/xdp.md#zero-copy) where the driver has it.");

  public static final Setting<Duration> SPIN =
      row(
              "spin",
              new Time(Duration.ZERO, Duration.ofSeconds(10)),
              Duration.ofNanos(50_000),
              "The longest that a waiting thread spins before it sleeps.")
          .in(Profile.LATENCY, Duration.ofMillis(2))
          .in(Profile.EFFICIENT, Duration.ZERO);

  public static final Setting<Boolean> SPIN_KERNEL =
      row(
              "spin.kernel",
              new Flag(),
              false,
              "Whether a selector also spins while it waits for channels that are on the kernel.")
          .in(Profile.LATENCY, true);

  public static final Setting<Boolean> STATS =
      row("stats", new Flag(), true, "Whether counters are published for `ringway-stats`.");

  public static final Setting<Optional<Path>> STATS_DIR =
      row(
          "stats.dir",
          new Location(),
          Optional.empty(),
          "The folder for published counters, or a [volume that users share](stats.md#one-reader-for-a-node), with mode 1777. If unset, a folder of the user's own in /dev/shm.");

  public static final Setting<Integer> STATS_SOCKETS =
      row(
          "stats.sockets",
          Amount.count(0, 1 << 20),
          16_384,
          "Open sockets that get counters of their own. The rest count in the totals only.");

  public static final Setting<ReportMode> REPORT =
      row(
          "report",
          new Choice<>(List.of(ReportMode.values())),
          ReportMode.AUTO,
          "The exit report: `auto` prints it only if something went wrong.");

  public static final Setting<Optional<Path>> RUNLOG_DIR =
      row(
          "runlog.dir",
          new Location(),
          Optional.empty(),
          "A folder in which the process leaves a [run log](run-log.md) at exit.");

  public static final Setting<Optional<Path>> LOG_FILE =
      row(
          "log.file",
          new Location(),
          Optional.empty(),
          "A file that takes warnings and the exit report in place of stderr.");

  public static final Setting<Boolean> LOG_SYSTEM =
      row(
          "log.system",
          new Flag(),
          false,
          "Whether warnings and the exit report go through `System.Logger`.");

  public static final Setting<LogLevel> LOG_LEVEL =
      row(
          "log.level",
          new Choice<>(List.of(LogLevel.values())),
          LogLevel.WARN,
          "`control` adds a line for each control message, and `data` for each packet too.");

  public static final Setting<Integer> LOG_PAYLOAD =
      row(
          "log.payload",
          Amount.size(0, 64 * KIB),
          0,
          "Bytes of each packet that the log shows at level `data`.");

  public static final Setting<Optional<Path>> TRACE_PCAP =
      row(
          "trace.pcap",
          new Location(),
          Optional.empty(),
          "A file that takes accelerated traffic as pcapng. `%p` in its name becomes the pid.");

  public static final Setting<Integer> TRACE_PCAP_LIMIT =
      row(
          "trace.pcap.limit",
          Amount.size(KIB, 1024 * MIB),
          100 * MIB,
          "The size at which the capture stops.");

  private final String key;
  private final Syntax<T> syntax;
  private final T defaultValue;
  private final Map<Profile, T> profileDefaults = new HashMap<>();
  private final String help;

  private Setting(String key, Syntax<T> syntax, T defaultValue, String help) {
    this.key = key;
    this.syntax = syntax;
    this.defaultValue = defaultValue;
    this.help = help;
  }

  private static <T> Setting<T> row(String name, Syntax<T> syntax, T defaultValue, String help) {
    Setting<T> setting = new Setting<>(PREFIX + name, syntax, defaultValue, help);
    TABLE.add(setting);
    return setting;
  }

  private Setting<T> in(Profile profile, T value) {
    profileDefaults.put(profile, value);
    return this;
  }

  /** Every setting, in the order of the reference page. */
  public static List<Setting<?>> values() {
    return Collections.unmodifiableList(TABLE);
  }

  /** The name as a system property and in a file, such as {@code ringway.rq.depth}. */
  public String key() {
    return key;
  }

  /** The name as an environment variable, such as {@code RINGWAY_RQ_DEPTH}. */
  public String variable() {
    return key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  public T defaultValue() {
    return defaultValue;
  }

  T defaultValue(Profile profile) {
    return profileDefaults.getOrDefault(profile, defaultValue);
  }

  public String allowed() {
    return syntax.allowed();
  }

  public String help() {
    return help;
  }

  /** The value as a user would write it. */
  public String format(T value) {
    return syntax.format(value);
  }

  T parse(Assignment assignment) {
    try {
      return syntax.parse(assignment.value());
    } catch (IllegalArgumentException e) {
      throw assignment.invalid(this, allowed());
    }
  }

  @Override
  public String toString() {
    return key;
  }
}
