package io.ringway.internal.config;

import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** A checked, immutable value for every {@link Setting}. */
public final class Settings {
  private static final int AUTO_RQ_BYTES = 256 * Units.KIB;
  private static final int MIN_RQ_DEPTH = 4;
  private static final int MAX_RQ_BYTES = 256 * Units.MIB;

  private final Map<Setting<?>, Object> values = new HashMap<>();
  private final List<String> warnings;
  private final byte[] fabricSecret;

  Settings(Sources sources) {
    Profile profile = resolve(Setting.PROFILE, sources, Profile.DEFAULT);
    for (Setting<?> setting : Setting.values()) {
      values.put(setting, resolve(setting, sources, profile));
    }
    warnings = sources.warnings();
    checkRingSize(sources);
    fabricSecret = readFabricSecret(sources);
  }

  /**
   * Reads this process's system properties, environment and settings file.
   *
   * @throws InvalidSettingException for the first value that is not allowed
   */
  public static Settings load() {
    return new Settings(processSources());
  }

  /** As {@link #load}, for one setting that no profile changes. The others are not checked. */
  public static <T> T loadOnly(Setting<T> setting) {
    return resolve(setting, processSources(), Profile.DEFAULT);
  }

  /** Whether {@link #load} would find anything. Asking loads none of the table of settings. */
  public static boolean isAnyGiven() {
    return Sources.hasAny(System.getProperties().stringPropertyNames(), System.getenv().keySet());
  }

  private static Sources processSources() {
    Properties system = System.getProperties();
    Map<String, String> properties = new HashMap<>();
    for (String name : system.stringPropertyNames()) {
      properties.put(name, system.getProperty(name, ""));
    }
    return new Sources(properties, System.getenv());
  }

  /** As {@link #load}, with these as the only system properties and an empty environment. */
  public static Settings of(Map<String, String> properties) {
    return new Settings(new Sources(properties, Map.of()));
  }

  private static <T> T resolve(Setting<T> setting, Sources sources, Profile profile) {
    Assignment assignment = sources.find(setting);
    return assignment == null ? setting.defaultValue(profile) : setting.parse(assignment);
  }

  private void checkRingSize(Sources sources) {
    Assignment depth = sources.find(Setting.RQ_DEPTH);
    int deepest = MAX_RQ_BYTES / rqBufferBytes();
    if (depth != null && rqDepth() > deepest) {
      throw depth.invalid(
          Setting.RQ_DEPTH,
          "at most "
              + deepest
              + " with buffers of "
              + Units.formatSize(rqBufferBytes())
              + " bytes, since a ring holds at most "
              + Units.formatSize(MAX_RQ_BYTES));
    }
  }

  private byte[] readFabricSecret(Sources sources) {
    Assignment networks = sources.find(Setting.FABRIC_NETWORKS);
    if (networks == null || get(Setting.FABRIC_NETWORKS).isEmpty()) {
      return new byte[0];
    }
    Assignment file = sources.find(Setting.FABRIC_SECRET_FILE);
    if (file == null || get(Setting.FABRIC_SECRET_FILE).isEmpty()) {
      throw networks.invalid(
          Setting.FABRIC_NETWORKS, "networks only together with " + Setting.FABRIC_SECRET_FILE);
    }
    return SecretFile.read(get(Setting.FABRIC_SECRET_FILE).orElseThrow(), file);
  }

  /** The secret in {@code ringway.fabric.secret-file}, or no bytes if the fabric is off. */
  public byte[] fabricSecret() {
    return fabricSecret.clone();
  }

  @SuppressWarnings("unchecked") // Each value came from its own setting.
  public <T> T get(Setting<T> setting) {
    return (T) Objects.requireNonNull(values.get(setting));
  }

  /** Bytes in one buffer of the chosen kind of receive queue. */
  public int rqBufferBytes() {
    return get(Setting.RQ) == RqKind.STRIDING
        ? get(Setting.RQ_STRIDE_SIZE) * get(Setting.RQ_STRIDE_COUNT)
        : get(Setting.RQ_BUFFER_SIZE);
  }

  /** Buffers in a receive queue, with {@code auto} worked out. */
  public int rqDepth() {
    int depth = get(Setting.RQ_DEPTH);
    return depth != 0 ? depth : Math.max(MIN_RQ_DEPTH, AUTO_RQ_BYTES / rqBufferBytes());
  }

  /** Whether the include and exclude rules let this end of a connection be accelerated. */
  public boolean allows(Role role, InetSocketAddress local, InetSocketAddress remote) {
    List<Rule> include = get(Setting.INCLUDE);
    return (include.isEmpty() || anyMatches(include, role, local, remote))
        && !anyMatches(get(Setting.EXCLUDE), role, local, remote);
  }

  /** Whether the rules let a server on this address be accelerated whoever its peer may be. */
  public boolean allowsEveryClient(InetSocketAddress local) {
    List<Rule> include = get(Setting.INCLUDE);
    int port = local.getPort();
    return (include.isEmpty()
            || include.stream().anyMatch(rule -> rule.network() == null && rule.namesServer(port)))
        && get(Setting.EXCLUDE).stream().noneMatch(rule -> rule.namesServer(port));
  }

  private static boolean anyMatches(
      List<Rule> rules, Role role, InetSocketAddress local, InetSocketAddress remote) {
    for (Rule rule : rules) {
      if (rule.matches(role, local, remote)) {
        return true;
      }
    }
    return false;
  }

  /** One printable line for each name that is unknown or repeated. */
  public List<String> warnings() {
    return warnings;
  }

  /** Every key with its value as a user would write it, in the table's order. */
  public Map<String, String> all() {
    return describe(true);
  }

  /** The part of {@link #all} that differs from the default profile's defaults. */
  public Map<String, String> nonDefault() {
    return describe(false);
  }

  private Map<String, String> describe(boolean withDefaults) {
    Map<String, String> described = new LinkedHashMap<>();
    for (Setting<?> setting : Setting.values()) {
      if (withDefaults || !get(setting).equals(setting.defaultValue())) {
        described.put(setting.key(), format(setting));
      }
    }
    return Collections.unmodifiableMap(described);
  }

  private <T> String format(Setting<T> setting) {
    return setting.format(get(setting));
  }
}
