package io.ringway.reader.output;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Aligned columns. Where they are too wide, the least important are left out. */
public final class Table {
  /** How much a column matters, least first. */
  public enum Rank {
    EMPTY,
    DETAIL,
    USEFUL,
    IMPORTANT,
    ESSENTIAL
  }

  public record Cell(String text, boolean alarm) {
    public Cell(String text) {
      this(text, false);
    }
  }

  private record Column(List<Cell> cells, boolean right, Rank rank, int width) {}

  public static final String GAP = "  ";

  private final List<Column> columns = new ArrayList<>();

  public Table text(String heading, Rank rank, List<Cell> cells) {
    return add(heading, false, rank, cells);
  }

  public Table figures(String heading, Rank rank, List<Cell> cells) {
    return add(heading, true, rank, cells);
  }

  public List<String> lines(Terminal terminal, int width) {
    List<Column> shown = fit(width);
    List<String> lines = new ArrayList<>();
    for (int row = 0; row < shown.get(0).cells().size(); row++) {
      StringBuilder line = new StringBuilder();
      int room = width;
      for (int place = 0; place < shown.size(); place++) {
        Column column = shown.get(place);
        Cell cell = column.cells().get(row);
        // One long value at the end of its line must not make every line that long.
        boolean endsLine = place == shown.size() - 1 && !column.right();
        String padding = endsLine ? "" : " ".repeat(column.width() - cell.text().length());
        String text =
            cut((column.right() ? padding + cell.text() : cell.text() + padding) + GAP, room);
        room -= text.length();
        line.append(cell.alarm() ? terminal.alarm(text) : text);
      }
      String text = line.toString().stripTrailing();
      lines.add(row == 0 ? terminal.heading(text) : text);
    }
    return lines;
  }

  /** Cuts text to a width, and marks the cut unless only spaces were lost. */
  public static String cut(String text, int width) {
    if (text.stripTrailing().length() <= width) {
      return text.substring(0, Math.min(width, text.length()));
    }
    if (width == 0) {
      return "";
    }
    boolean splitsAPair = Character.isLowSurrogate(text.charAt(width - 1));
    return text.substring(0, Math.max(0, width - (splitsAPair ? 2 : 1))) + "…";
  }

  /** How wide one more column may be, if those so far must leave it at least {@code least}. */
  public int roomLeft(int width, int least) {
    return width
        - fit(width - least - GAP.length()).stream()
            .mapToInt(column -> column.width() + GAP.length())
            .sum();
  }

  /** The least width at which no essential column is left out or cut. */
  public int essentialWidth() {
    return columns.stream()
            .filter(column -> column.rank() == Rank.ESSENTIAL)
            .mapToInt(column -> column.width() + GAP.length())
            .sum()
        - GAP.length();
  }

  private Table add(String heading, boolean right, Rank rank, List<Cell> body) {
    List<Cell> cells = new ArrayList<>(List.of(new Cell(heading)));
    cells.addAll(body);
    int width = cells.stream().mapToInt(cell -> cell.text().length()).max().orElse(0);
    columns.add(
        new Column(
            cells, right, cells.stream().anyMatch(Cell::alarm) ? Rank.ESSENTIAL : rank, width));
    return this;
  }

  /** Takes columns by rank, from the left, as long as they fit; the first of them in any case. */
  private List<Column> fit(int width) {
    List<Column> byRank = new ArrayList<>(columns);
    byRank.sort(Comparator.comparing(Column::rank).reversed());
    List<Column> shown = new ArrayList<>(columns);
    long used = -GAP.length();
    for (Column column : byRank) {
      long needed = used + GAP.length() + column.width();
      if (needed <= width || used < 0) {
        used = needed;
      } else {
        shown.remove(column);
      }
    }
    return shown;
  }
}
