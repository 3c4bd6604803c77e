package io.ringway.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the manual in one piece as its pages and headings move. */
class ManualLinksTest {
  private static final Path REPOSITORY = Path.of("..").toAbsolutePath().normalize();

  /** Packed at the top of the release, beside docs, so its links start from there. */
  private static final String RELEASE_README = "bin/tarball/src/README.md";

  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern CODE_SPAN = Pattern.compile("`[^`\n]*`");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.*)$");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)[^)]*\\)");
  private static final Pattern MENTION = Pattern.compile("\\bdocs/[\\w/-]+\\.md\\b");

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    assertThat(brokenLinks(REPOSITORY)).isEmpty();
  }

  @Test
  void everyFileOfTheManualIsReachableFromTheReadme() throws IOException {
    assertThat(unreachable(REPOSITORY)).isEmpty();
  }

  @Test
  void everyPageThatASourceFileNamesExists() throws IOException {
    List<String> missing = new ArrayList<>();
    for (Path file : files(REPOSITORY)) {
      if (!file.toString().contains("/src/test/")) {
        MENTION
            .matcher(Files.readString(file, ISO_8859_1))
            .results()
            .filter(page -> !Files.exists(REPOSITORY.resolve(page.group())))
            .forEach(page -> missing.add(REPOSITORY.relativize(file) + ": " + page.group()));
      }
    }
    assertThat(missing).isEmpty();
  }

  @Test
  void aMissingFileAMissingAnchorAndAnOrphanAreFound(@TempDir Path root) throws IOException {
    Files.createDirectory(root.resolve("docs"));
    Files.writeString(
        root.resolve("README.md"),
        """
        [fine](docs/a.md#use-af_xdp-now) [repeated](docs/a.md#use-af_xdp-now-1) `[code](x.md)`
        [outside](https://example.org/x.md) [gone](docs/gone.md) [in code](docs/a.md#comment)
        """);
    Files.writeString(
        root.resolve("docs/a.md"), "# Use `AF_XDP`, now\n## Use AF_XDP now\n```\n# comment\n```\n");
    Files.writeString(root.resolve("docs/orphan.md"), "[back](../README.md)\n");

    assertThat(brokenLinks(root))
        .containsExactly("README.md: docs/gone.md", "README.md: docs/a.md#comment");
    assertThat(unreachable(root)).containsExactly(root.resolve("docs/orphan.md"));
  }

  private record Link(String written, Path file, String anchor) {
    boolean resolves() throws IOException {
      return Files.exists(file)
          && (anchor.isEmpty() || (isPage(file) && anchors(file).contains(anchor)));
    }
  }

  private static List<String> brokenLinks(Path root) throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path file : files(root)) {
      for (Link link : links(root, file)) {
        if (!link.resolves()) {
          broken.add(root.relativize(file) + ": " + link.written());
        }
      }
    }
    return broken;
  }

  private static List<Path> unreachable(Path root) throws IOException {
    Set<Path> reached = new HashSet<>();
    Deque<Path> next = new ArrayDeque<>(List.of(root.resolve("README.md")));
    while (!next.isEmpty()) {
      Path file = next.remove();
      if (reached.add(file)) {
        links(root, file).forEach(link -> next.add(link.file()));
      }
    }
    return files(root.resolve("docs")).stream().filter(file -> !reached.contains(file)).toList();
  }

  private static List<Link> links(Path root, Path file) throws IOException {
    if (!isPage(file)) {
      return List.of();
    }
    Path base = file.equals(root.resolve(RELEASE_README)) ? root.resolve("README.md") : file;
    return RELATIVE_LINK
        .matcher(CODE_SPAN.matcher(prose(file)).replaceAll(""))
        .results()
        .map(
            link -> {
              String[] parts = link.group(1).split("#", 2);
              Path target = parts[0].isEmpty() ? file : base.resolveSibling(parts[0]).normalize();
              return new Link(link.group(1), target, parts.length > 1 ? parts[1] : "");
            })
        .toList();
  }

  /** As GitHub makes them: no punctuation, hyphens for spaces, and a number on a repeat. */
  private static Set<String> anchors(Path page) throws IOException {
    Set<String> anchors = new HashSet<>();
    for (var heading : HEADING.matcher(prose(page)).results().toList()) {
      String words = heading.group(1).strip().toLowerCase(Locale.ROOT);
      String anchor = words.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-');
      String unique = anchor;
      for (int repeat = 1; !anchors.add(unique); repeat++) {
        unique = anchor + "-" + repeat;
      }
    }
    return anchors;
  }

  private static String prose(Path page) throws IOException {
    return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
  }

  private static boolean isPage(Path file) {
    return file.toString().endsWith(".md") && Files.isRegularFile(file);
  }

  /** All but hidden files and what a build makes. */
  private static List<Path> files(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        String name = entry.getFileName().toString();
        if (name.startsWith(".") || name.equals("target") || Files.isSymbolicLink(entry)) {
          continue;
        }
        files.addAll(Files.isDirectory(entry) ? files(entry) : List.of(entry));
      }
    }
    return files;
  }
}
