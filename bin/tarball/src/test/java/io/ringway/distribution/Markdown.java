package io.ringway.distribution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual, from which tests take what a reader would copy or follow. */
record Markdown(Path file) {
  static final Markdown INSTALL_GUIDE =
      new Markdown(Path.of(System.getProperty("checkout"), "docs/guides/install.md"));

  /** The links of all pages under a folder that leave it, or miss their file or heading. */
  static List<String> brokenLinksUnder(Path folder) throws IOException {
    List<String> broken = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".md")).toList()) {
        Markdown page = new Markdown(file);
        for (String link : matches("]\\((?!https?:)([^)\\s]+)", page.prose())) {
          if (!page.resolves(link, folder)) {
            broken.add(folder.relativize(file) + ": " + link);
          }
        }
      }
    }
    return broken;
  }

  List<String> codeBlocks(String language) throws IOException {
    return matches("(?ms)^```" + language + "\n(.*?)^```", Files.readString(file));
  }

  /** The cells under a table's heading, without their backquotes. */
  List<String> codeInColumn(String heading) throws IOException {
    List<List<String>> rows =
        prose()
            .lines()
            .dropWhile(line -> !line.contains("| " + heading + " |"))
            .takeWhile(line -> line.startsWith("|"))
            .map(line -> matches("\\| `?(.*?)`? (?=\\|)", line))
            .toList();
    int column = rows.get(0).indexOf(heading);
    return rows.stream().skip(2).map(row -> row.get(column)).toList();
  }

  private boolean resolves(String link, Path folder) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? file : file.resolveSibling(parts[0]).normalize();
    return target.startsWith(folder)
        && Files.exists(target)
        && (parts.length == 1 || new Markdown(target).anchors().contains(parts[1]));
  }

  private List<String> anchors() throws IOException {
    return matches("(?m)^#+ (.*)", prose()).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private String prose() throws IOException {
    return Files.readString(file).replaceAll("(?ms)^```.*?^```", "");
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
