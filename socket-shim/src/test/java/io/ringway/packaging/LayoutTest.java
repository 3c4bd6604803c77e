package io.ringway.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The shape of every module's packages. It reads the sources, so it sees the tools' too. */
class LayoutTest {
  /** The aim is about twenty. */
  private static final int MOST_CLASSES = 22;

  private static final Pattern PACKAGE = Pattern.compile("(?m)^package ([a-z0-9.]+);");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import (?:static )?(io\\.ringway[a-z0-9.]*)\\.[A-Z]");

  private static final Map<String, Integer> sizes = new HashMap<>();
  private static final Map<String, Set<String>> uses = new TreeMap<>();

  @BeforeAll
  static void readSources() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(".."))) {
      for (Path file : files.filter(LayoutTest::isSourceOfAClass).toList()) {
        String source = Files.readString(file);
        String name = PACKAGE.matcher(source).results().findFirst().orElseThrow().group(1);
        sizes.merge(name, 1, Integer::sum);
        Set<String> used = uses.computeIfAbsent(name, unused -> new TreeSet<>());
        for (Matcher imported = IMPORT.matcher(source); imported.find(); ) {
          used.add(imported.group(1));
        }
        used.remove(name);
      }
    }
    assertThat(uses).containsKeys("io.ringway", "io.ringway.reader", "io.ringway.benchmarks");
  }

  private static boolean isSourceOfAClass(Path file) {
    return file.toString().matches(".*/src/main/java/.*/[A-Z]\\w*\\.java");
  }

  @Test
  void noPackageIsAHeap() {
    assertThat(sizes)
        .allSatisfy((name, size) -> assertThat(size).as(name).isLessThanOrEqualTo(MOST_CLASSES));
  }

  @Test
  void dependenciesBetweenPackagesRunOneWay() {
    Map<String, Set<String>> left = new TreeMap<>(uses);
    for (List<String> ends = endsOf(left); !ends.isEmpty(); ends = endsOf(left)) {
      ends.forEach(left::remove);
    }
    assertThat(left.keySet()).as("packages on a cycle, or between two").isEmpty();
  }

  /** The packages that use none of the others, or that none of the others uses. */
  private static List<String> endsOf(Map<String, Set<String>> graph) {
    return graph.keySet().stream()
        .filter(
            name ->
                graph.get(name).stream().noneMatch(graph::containsKey)
                    || graph.values().stream().noneMatch(used -> used.contains(name)))
        .toList();
  }
}
