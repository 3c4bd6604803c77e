package io.ringway.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the Grafana dashboard to what {@code serve} exports. */
@Timeout(60)
class DashboardTest {
  private static final Path DASHBOARD = Path.of("../config/examples/grafana/ringway.json");
  private static final String LABEL_VALUES = "label_values\\((.*), (\\w+)\\)";
  private static final String STRING = "\"(?:[^\"\\\\]|\\\\.)*\"";
  private static final String GROUPING = "\\b(?:by|without|on|ignoring) *\\(([^)]*)\\)";

  /** A word that is not a function or an operator, with its matchers if it has any. */
  private static final String SELECTOR =
      "\\b(?!(?:or|and|unless|bool)\\b)([a-zA-Z_]\\w*+)(?! *\\()(?:\\{([^}]*)})?";

  /** The legend names labels too, as {@code {{label}}}. */
  record Query(String promql, String legend) {}

  @TempDir static Path dir;
  private static final Map<String, Set<String>> labelsByMetric = new HashMap<>();

  @BeforeAll
  @Timeout(60)
  static void scrapeAProcess() throws Exception {
    Stats stats = Stats.open(Optional.of(dir), 2, System.err::println);
    SteadyWriter.socket(stats, 7000, Reason.PLAIN_PEER).add(Counter.RX_KERNEL_BYTES, 100);
    stats.openPool("ring memory", "ringway.memory.limit");
    for (MatchResult series : find("(?m)^(\\w+)(\\{.*})? ", scrape().replaceAll(STRING, ""))) {
      // Prometheus adds these two to all that it scrapes.
      Set<String> labels = new HashSet<>(Set.of("instance", "job"));
      labels.addAll(words(series.group(2)));
      labelsByMetric.put(series.group(1), labels);
    }
    stats.close();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void queryUsesOnlyExportedMetricsAndTheirLabels(Query query) {
    assertThat(unknownNames(query)).isEmpty();
  }

  @Test
  void wrongNameIsFoundWhereverItStands() {
    Query wrong =
        new Query(
            "sum by (a) (rate(ringway_rx_bytes_total{b=\"x\"}[1m])) / rx_bytes or vector(0)",
            "{{c}}");
    assertThat(unknownNames(wrong)).containsExactlyInAnyOrder("a", "b", "c", "rx_bytes");
  }

  @ParameterizedTest
  @MethodSource("queries")
  void queryUsesOnlyKnownReasonsAndDeclaredVariables(Query query) throws IOException {
    for (MatchResult matcher : find("reason[=!~]+\"([^\"]*)\"", query.promql())) {
      assertThat(Stream.of(Reason.values()).map(Reason::key)).containsAll(words(matcher.group(1)));
    }
    List<String> declared = new ArrayList<>(List.of("__rate_interval"));
    variables().forEach(variable -> declared.add(variable.get("name").getAsString()));
    assertThat(declared)
        .containsAll(find("\\$(\\w+)", query.promql()).stream().map(use -> use.group(1)).toList());
  }

  @Test
  void promtoolParsesEveryQuery() throws Exception {
    List<Map<String, String>> rules =
        queries().stream()
            .map(query -> query.promql().replace("$__rate_interval", "1m"))
            .map(promql -> Map.of("record", "panel", "expr", promql))
            .toList();
    // JSON is YAML too.
    String groups =
        new Gson().toJson(Map.of("groups", List.of(Map.of("name", "all", "rules", rules))));
    Path file = Files.writeString(dir.resolve("rules.yml"), groups);

    Run check = Tool.run(dir, "promtool", "check", "rules", "--lint=none", file.toString());

    assertThat(check.out()).as(check.err()).contains("SUCCESS: " + rules.size() + " rules");
  }

  static List<Query> queries() throws IOException {
    List<Query> queries = new ArrayList<>();
    for (JsonObject panel : objects(dashboard().get("panels"))) {
      assertThat(objects(panel.get("targets"))).as(panel.toString()).isNotEmpty();
      for (JsonObject target : objects(panel.get("targets"))) {
        queries.add(
            new Query(target.get("expr").getAsString(), target.get("legendFormat").getAsString()));
      }
    }
    for (JsonObject variable : variables()) {
      if (variable.get("type").getAsString().equals("query")) {
        MatchResult call = find(LABEL_VALUES, variable.get("query").getAsString()).get(0);
        queries.add(new Query(call.group(1), "{{" + call.group(2) + "}}"));
      }
    }
    return queries;
  }

  private static Set<String> unknownNames(Query query) {
    String bare = query.promql().replaceAll(STRING + "|\\[[^]]*]", "");
    List<String> sharedLabels = new ArrayList<>();
    find(GROUPING, bare).forEach(grouping -> sharedLabels.addAll(words(grouping.group(1))));
    find("\\{\\{(.*?)}}", query.legend()).forEach(use -> sharedLabels.addAll(words(use.group(1))));
    List<MatchResult> selectors = find(SELECTOR, bare.replaceAll(GROUPING, ""));
    assertThat(selectors).isNotEmpty();
    Set<String> unknown = new HashSet<>();
    for (MatchResult selector : selectors) {
      Set<String> exported = labelsByMetric.get(selector.group(1));
      if (exported == null) {
        unknown.add(selector.group(1));
      } else {
        Stream.concat(sharedLabels.stream(), words(selector.group(2)).stream())
            .filter(label -> !exported.contains(label))
            .forEach(unknown::add);
      }
    }
    return unknown;
  }

  private static String scrape() throws Exception {
    PipedReader printed = new PipedReader();
    PrintWriter out = new PrintWriter(new PipedWriter(printed), true);
    Console console = new Console(out, out, Terminal.NONE);
    Thread serve = new Thread(() -> Main.run(console, "serve", "--port=0", "--dir=" + dir));
    serve.start();
    try {
      URI url = URI.create(new BufferedReader(printed).readLine());
      // An HTTP client would keep its connection, which later tests of this JVM's sockets count.
      try (Socket socket = new Socket(url.getHost(), url.getPort())) {
        socket
            .getOutputStream()
            .write(("GET " + url.getPath() + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
        return new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2)[1];
      }
    } finally {
      serve.interrupt();
      serve.join();
    }
  }

  private static JsonObject dashboard() throws IOException {
    return JsonParser.parseString(Files.readString(DASHBOARD)).getAsJsonObject();
  }

  private static List<JsonObject> variables() throws IOException {
    return objects(dashboard().getAsJsonObject("templating").get("list"));
  }

  private static List<JsonObject> objects(JsonElement array) {
    return array.getAsJsonArray().asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  private static List<String> words(String text) {
    return text == null ? List.of() : find("\\w+", text).stream().map(MatchResult::group).toList();
  }

  private static List<MatchResult> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().toList();
  }
}
