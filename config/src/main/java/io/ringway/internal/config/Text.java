package io.ringway.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** String helpers that load no regex classes, which a program's first connect would pay for. */
final class Text {
  private static final int LONGEST_QUOTE = 300;

  private Text() {}

  /** The stripped, non-empty pieces between any of the separators. */
  static List<String> split(String text, String separators) {
    List<String> pieces = new ArrayList<>();
    StringTokenizer tokens = new StringTokenizer(text, separators);
    while (tokens.hasMoreTokens()) {
      String piece = tokens.nextToken().strip();
      if (!piece.isEmpty()) {
        pieces.add(piece);
      }
    }
    return pieces;
  }

  /** Parses a whole number, or throws IllegalArgumentException if it is not from 0 to max. */
  static long number(String digits, long max) {
    long value = Long.parseLong(digits);
    if (value < 0 || value > max) {
      throw new IllegalArgumentException(digits + " is not from 0 to " + max);
    }
    return value;
  }

  /** The user's text, made safe for a terminal and short enough for one message. */
  static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), LONGEST_QUOTE); i++) {
      char c = text.charAt(i);
      boolean invisible = Character.isISOControl(c) || Character.getType(c) == Character.FORMAT;
      if (invisible || (c != ' ' && Character.isSpaceChar(c))) {
        safe.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        safe.append(c);
      }
    }
    return text.length() > LONGEST_QUOTE ? safe + "..." : safe.toString();
  }

  /** The number of insertions, deletions and replacements that turn one text into the other. */
  static int editDistance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
