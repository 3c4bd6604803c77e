package io.ringway.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.writer.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class CountersPageTest {
  private static final Path PAGE = Path.of("..", "docs", "reference", "counters.md");

  @Test
  void referencePageMatchesTheTables() throws IOException {
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(PAGE, page());
    }
    assertThat(Files.readString(PAGE)).as("regenerate with -Ddocs.update").isEqualTo(page());
  }

  private static String page() {
    StringBuilder page =
        new StringBuilder(
            """
        # Counters

        These are the names that [ringway-stats](stats.md) and the exit report use. A counter only grows
        and has a rate. A gauge is a level, and has none. A process's total of a counter includes all
        that has closed; its total of a gauge is the sum over what is open.

        This page is generated from `Counter`, `Sum` and `Reason`. After changing one, run
        `mvn test -pl stats-shm -Dtest=CountersPageTest -Ddocs.update`.
        """);
    List<CounterInfo> counters = Stats.inMemory(0).snapshot().counters();
    for (Scope scope : Scope.values()) {
      page.append(
          "\n## Per %s\n\n| name | kind | unit | meaning |\n| --- | --- | --- | --- |\n"
              .formatted(word(scope)));
      for (CounterInfo counter : counters) {
        if (counter.scope() == scope) {
          page.append(
              "| `%s` | %s | %s | %s |\n"
                  .formatted(counter.key(), word(counter.kind()), counter.unit(), counter.help()));
        }
      }
    }
    page.append(
        "\n## Why a socket is on the kernel\n\n| reason | cause and remedy |\n| --- | --- |\n");
    for (Reason reason : Reason.values()) {
      page.append("| `%s` | %s |\n".formatted(reason.key(), reason.advice()));
    }
    return page.toString();
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
