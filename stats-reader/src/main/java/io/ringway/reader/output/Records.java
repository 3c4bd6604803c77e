package io.ringway.reader.output;

import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.reader.source.Found;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What JSON and CSV share: the names of fields, and turning named values into a line. */
public final class Records {
  private static final Gson GSON =
      new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

  private Records() {}

  public static Map<String, Object> reasonFields(ReasonTally reason) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("reason", reason.key());
    fields.put("sockets", reason.sockets());
    fields.put("kernel_bytes", reason.kernelBytes());
    fields.put("advice", reason.advice());
    fields.put("peers", reason.peers().stream().map(Records::peerFields).toList());
    return fields;
  }

  public static Map<String, @Nullable Object> peerFields(Peer peer) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("protocol", peer.protocol());
    fields.put("peer", peer.address().isEmpty() ? null : peer.address());
    fields.put("local_port", peer.localPort() == 0 ? null : peer.localPort());
    fields.put("sockets", peer.sockets());
    fields.put("kernel_bytes", peer.kernelBytes());
    return fields;
  }

  /** These CSV columns, and last, so that they keep their places, those that tell pids apart. */
  public static List<String> withIdentity(String... columns) {
    return Stream.concat(Stream.of(columns), Found.IDENTITY.stream()).toList();
  }

  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static List<String> labelKeys(Scope scope) {
    return switch (scope) {
      case SOCKET -> List.of("id", "protocol", "local", "remote", "state", "path", "reason");
      case RING -> List.of("id", "socket_id", "protocol", "local", "remote", "manager");
      case POOL -> List.of("id", "name", "setting");
      case SELECTOR, PROCESS -> List.of("id");
    };
  }

  public static Map<String, @Nullable Object> labels(Row row) {
    Map<String, @Nullable Object> labels = new LinkedHashMap<>();
    labelKeys(row.scope()).forEach(key -> labels.put(key, label(row, key)));
    return labels;
  }

  public static String json(Map<String, ? extends @Nullable Object> record) {
    return GSON.toJson(record);
  }

  public static String csvHeader(Collection<String> columns) {
    return columns.stream().map(Records::csvField).collect(joining(","));
  }

  public static String csv(
      Collection<String> columns, Map<String, ? extends @Nullable Object> record) {
    return columns.stream().map(column -> csvField(record.get(column))).collect(joining(","));
  }

  private static @Nullable Object label(Row row, String key) {
    return switch (key) {
      case "id" -> row.id();
      case "socket_id" -> row.socketId();
      case "protocol" -> row.protocol();
      case "local" -> row.local() == null ? null : Text.address(row.local());
      case "remote" -> row.remote() == null ? null : Text.address(row.remote());
      case "state" -> row.state();
      case "path" -> row.path();
      case "reason" -> row.reason();
      case "manager", "name" -> row.name();
      case "setting" -> row.setting();
      default -> throw new IllegalArgumentException(key);
    };
  }

  /** Quotes as RFC 4180 does, and puts an apostrophe before what a spreadsheet would evaluate. */
  private static String csvField(@Nullable Object value) {
    if (value instanceof Double number) {
      return BigDecimal.valueOf(number).toPlainString();
    } else if (!(value instanceof String)) {
      return value == null ? "" : value.toString();
    }
    String text = Text.printable((String) value);
    // Where the list separator is a semicolon, a cell also starts after one.
    text = text.replaceAll("(^|;)(?=[\\s\"]*[-=+@])", "$1'");
    return text.matches(".*[,;\"].*") ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
