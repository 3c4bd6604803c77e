package io.ringway.internal.config;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds each setting's text: in a system property, else a variable, else the settings file. */
final class Sources {
  private static final String VARIABLE_PREFIX = "RINGWAY_";
  private static final int LONGEST_COMPARED_NAME = 100;
  private static final int MOST_UNKNOWN_NAMES = 20;

  private final Map<Setting<?>, Assignment> assignments = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private int unknownNames;

  Sources(Map<String, String> properties, Map<String, String> variables) {
    addPrefixed(properties, Setting.PREFIX, "system property ");
    addPrefixed(variables, VARIABLE_PREFIX, "environment variable ");
    Assignment config = assignments.get(Setting.CONFIG);
    if (config != null && !config.value().isEmpty()) {
      addFile(config);
    }
    if (unknownNames > MOST_UNKNOWN_NAMES) {
      warnings.add((unknownNames - MOST_UNKNOWN_NAMES) + " more unknown settings are ignored.");
    }
  }

  static boolean hasAny(Set<String> properties, Set<String> variables) {
    return hasPrefixed(properties, Setting.PREFIX) || hasPrefixed(variables, VARIABLE_PREFIX);
  }

  private static boolean hasPrefixed(Set<String> names, String prefix) {
    for (String name : names) {
      if (startsWith(name, prefix)) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsWith(String name, String prefix) {
    return name.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  @Nullable Assignment find(Setting<?> setting) {
    return assignments.get(setting);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  private void addPrefixed(Map<String, String> entries, String prefix, String kind) {
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      String name = entry.getKey();
      if (startsWith(name, prefix)) {
        Setting<?> setting = recognise(name, kind + name);
        if (setting != null) {
          assignments.putIfAbsent(setting, new Assignment(entry.getValue(), kind + name));
        }
      }
    }
  }

  private void addFile(Assignment config) {
    String source = "file " + config.value();
    Map<Setting<?>, Assignment> inFile = new HashMap<>();
    for (Map.Entry<String, String> entry : SettingsFile.read(config)) {
      Setting<?> setting = recognise(entry.getKey(), source);
      if (setting == null) {
        continue;
      }
      Assignment assignment = new Assignment(entry.getValue(), source);
      if (setting == Setting.CONFIG) {
        throw assignment.invalid(setting, "a system property or a variable, but no line in a file");
      }
      Assignment earlier = inFile.put(setting, assignment);
      if (earlier != null && !earlier.value().equals(assignment.value())) {
        warnings.add(
            setting
                + " is set more than once in "
                + Text.printable(source)
                + "; the last value counts.");
      }
    }
    for (Map.Entry<Setting<?>, Assignment> entry : inFile.entrySet()) {
      assignments.putIfAbsent(entry.getKey(), entry.getValue());
    }
  }

  /** The setting of that name. If there is none, leaves a warning. */
  private @Nullable Setting<?> recognise(String name, String source) {
    String key = name.toLowerCase(Locale.ROOT).replace('_', '.');
    for (Setting<?> setting : Setting.values()) {
      if (setting.key().equals(key) || setting.key().replace('-', '.').equals(key)) {
        return setting;
      }
    }
    if (++unknownNames > MOST_UNKNOWN_NAMES) {
      return null;
    }
    Setting<?> nearest = nearest(key);
    warnings.add(
        "Unknown setting "
            + Text.printable(name)
            + " (from "
            + Text.printable(source)
            + ") is ignored. Did you mean "
            + (name.startsWith(VARIABLE_PREFIX) ? nearest.variable() : nearest.key())
            + "?");
    return null;
  }

  private static Setting<?> nearest(String key) {
    String full = key.startsWith(Setting.PREFIX) ? key : Setting.PREFIX + key;
    String compared = full.substring(0, Math.min(full.length(), LONGEST_COMPARED_NAME));
    Setting<?> nearest = Setting.CONFIG;
    int least = Integer.MAX_VALUE;
    for (Setting<?> setting : Setting.values()) {
      boolean extendsName = setting.key().startsWith(compared + ".");
      int distance = extendsName ? 0 : Text.editDistance(compared, setting.key());
      if (distance < least) {
        least = distance;
        nearest = setting;
      }
    }
    return nearest;
  }
}
