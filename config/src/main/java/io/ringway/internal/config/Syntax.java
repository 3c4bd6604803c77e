package io.ringway.internal.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** How one kind of value is read, written and described. */
interface Syntax<T> {
  /** Reads stripped text, and throws IllegalArgumentException for what is not allowed. */
  T parse(String text);

  /** Writes text that {@link #parse} reads back. */
  String format(T value);

  String allowed();

  private static String join(Collection<?> items) {
    StringJoiner joined = new StringJoiner(", ");
    for (Object item : items) {
      joined.add(item.toString());
    }
    return joined.toString();
  }

  private static void require(boolean allowed, String text) {
    if (!allowed) {
      throw new IllegalArgumentException(text);
    }
  }

  /** One constant of an enum. */
  record Choice<E extends Enum<E>>(List<E> choices) implements Syntax<E> {
    @Override
    public E parse(String text) {
      String name = Flag.asOnOrOff(text);
      for (E choice : choices) {
        if (format(choice).equals(name)) {
          return choice;
        }
      }
      throw new IllegalArgumentException(text);
    }

    @Override
    public String format(E value) {
      return value.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String allowed() {
      return join(choices).toLowerCase(Locale.ROOT);
    }
  }

  /** On or off. */
  record Flag() implements Syntax<Boolean> {
    private static String asOnOrOff(String text) {
      String word = text.toLowerCase(Locale.ROOT);
      return switch (word) {
        case "true", "yes", "1" -> "on";
        case "false", "no", "0" -> "off";
        default -> word;
      };
    }

    @Override
    public Boolean parse(String text) {
      String word = asOnOrOff(text);
      require(word.equals("on") || word.equals("off"), text);
      return word.equals("on");
    }

    @Override
    public String format(Boolean value) {
      return value ? "on" : "off";
    }

    @Override
    public String allowed() {
      return "on, off, true, false";
    }
  }

  /** A count or a size in a range. With {@code orAuto}, the word auto stands for 0. */
  record Amount(int min, int max, boolean bytes, boolean powerOfTwo, boolean orAuto)
      implements Syntax<Integer> {
    static Amount count(int min, int max) {
      return new Amount(min, max, false, false, false);
    }

    static Amount size(int min, int max) {
      return new Amount(min, max, true, false, false);
    }

    static Amount powerOfTwoCount(int min, int max) {
      return new Amount(min, max, false, true, false);
    }

    static Amount powerOfTwoSize(int min, int max) {
      return new Amount(min, max, true, true, false);
    }

    Amount withAuto() {
      return new Amount(min, max, bytes, powerOfTwo, true);
    }

    @Override
    public Integer parse(String text) {
      if (orAuto && text.equalsIgnoreCase("auto")) {
        return 0;
      }
      long value = Units.parseSize(text);
      require(value >= min && value <= max && (!powerOfTwo || Long.bitCount(value) == 1), text);
      return (int) value;
    }

    @Override
    public String format(Integer value) {
      if (orAuto && value == 0) {
        return "auto";
      }
      return bytes ? Units.formatSize(value) : value.toString();
    }

    @Override
    public String allowed() {
      String range = " from " + format(min) + " to " + format(max) + (bytes ? " bytes" : "");
      return (orAuto ? "auto, or " : "")
          + (powerOfTwo ? "a power of two" : "a whole number")
          + range;
    }
  }

  /** A size with no upper bound, or auto, which stands for 0. */
  record Limit(long minBytes) implements Syntax<Long> {
    @Override
    public Long parse(String text) {
      if (text.equalsIgnoreCase("auto")) {
        return 0L;
      }
      long bytes = Units.parseSize(text);
      require(bytes >= minBytes, text);
      return bytes;
    }

    @Override
    public String format(Long value) {
      return value == 0 ? "auto" : Units.formatSize(value);
    }

    @Override
    public String allowed() {
      return "auto, or a size of at least " + format(minBytes) + ", such as 512m or 2g";
    }
  }

  /** A duration with its unit. */
  record Time(Duration min, Duration max) implements Syntax<Duration> {
    @Override
    public Duration parse(String text) {
      long nanos = Units.parseNanos(text);
      require(nanos >= min.toNanos() && nanos <= max.toNanos(), text);
      return Duration.ofNanos(nanos);
    }

    @Override
    public String format(Duration value) {
      return Units.formatNanos(value.toNanos());
    }

    @Override
    public String allowed() {
      String start = min.isZero() ? "0, or a duration up" : "a duration from " + format(min);
      return start + " to " + format(max) + " with its unit (ns, us, ms, s)";
    }
  }

  /** A file or folder, or nothing. */
  record Location() implements Syntax<Optional<Path>> {
    @Override
    public Optional<Path> parse(String text) {
      return text.isEmpty() ? Optional.empty() : Optional.of(Path.of(text));
    }

    @Override
    public String format(Optional<Path> value) {
      return value.isPresent() ? value.get().toString() : "";
    }

    @Override
    public String allowed() {
      return "a path (ASCII, unless the locale is UTF-8)";
    }
  }

  /** User ids, which are unsigned: those above 2^31 are negative ints, as the kernel hands them. */
  record Uids() implements Syntax<Set<Integer>> {
    private static final long MAX_UID = 0xffff_fffeL;

    @Override
    public Set<Integer> parse(String text) {
      Set<Integer> uids = new TreeSet<>();
      for (String uid : Text.split(text, ",; \t")) {
        uids.add((int) Text.number(uid, MAX_UID));
      }
      return Collections.unmodifiableSet(uids);
    }

    @Override
    public String format(Set<Integer> value) {
      List<String> uids = new ArrayList<>();
      for (int uid : value) {
        uids.add(Integer.toUnsignedString(uid));
      }
      return join(uids);
    }

    @Override
    public String allowed() {
      return "numeric user ids, separated by commas";
    }
  }

  /** A list of {@link Cidr}s. */
  record Networks() implements Syntax<List<Cidr>> {
    @Override
    public List<Cidr> parse(String text) {
      List<Cidr> networks = new ArrayList<>();
      for (String network : Text.split(text, ",; \t")) {
        networks.add(Cidr.parse(network));
      }
      return List.copyOf(networks);
    }

    @Override
    public String format(List<Cidr> value) {
      return join(value);
    }

    @Override
    public String allowed() {
      return "networks separated by commas, such as \"10.1.0.0/16, fd00::/64\"";
    }
  }

  /** UCX's names for its transports, joined as UCX wants them. Only UCX knows which exist. */
  record Transports() implements Syntax<String> {
    @Override
    public String parse(String text) {
      String names = String.join(",", Text.split(text.toLowerCase(Locale.ROOT), ",; \t"));
      require(names.matches("\\^?[a-z][a-z0-9_:,]*"), text);
      return names;
    }

    @Override
    public String format(String value) {
      return value;
    }

    @Override
    public String allowed() {
      return "names as in UCX_TLS, separated by commas, such as \"rc, ud\" or \"tcp\"";
    }
  }

  /** Names that Linux would give a network interface. A repeated name counts once. */
  record Interfaces() implements Syntax<List<String>> {
    @Override
    public List<String> parse(String text) {
      Set<String> names = new LinkedHashSet<>();
      for (String name : Text.split(text, ",; \t")) {
        require(name.matches("[!-~&&[^/:\"']]{1,15}"), name);
        names.add(name);
      }
      return List.copyOf(names);
    }

    @Override
    public String format(List<String> value) {
      return join(value);
    }

    @Override
    public String allowed() {
      return "interface names of up to 15 characters, separated by commas";
    }
  }

  /** A list of {@link Rule}s. */
  record Rules() implements Syntax<List<Rule>> {
    @Override
    public List<Rule> parse(String text) {
      List<Rule> rules = new ArrayList<>();
      for (String rule : Text.split(text, ",;")) {
        rules.add(Rule.parse(rule));
      }
      return List.copyOf(rules);
    }

    @Override
    public String format(List<Rule> value) {
      return join(value);
    }

    @Override
    public String allowed() {
      return "rules separated by commas, each a role, a network, a port or port range, or one of"
          + " each, such as \"client 127.0.0.0/8 9092-9094, 8080\"";
    }
  }
}
