package io.ringway.benchmarks.suite.report;

import java.util.Locale;

/** A titled picture on a white ground, to which a plot adds its elements. */
final class Svg {
  private final StringBuilder text = new StringBuilder();

  Svg(int width, int height, int titleLeft, String title) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' font-family='sans-serif' font-size='13'>",
        width, height);
    add("<rect width='%d' height='%d' fill='white'/>", width, height);
    add("<text x='%d' y='28' font-size='17'>%s</text>", titleLeft, escape(title));
  }

  static String escape(String words) {
    return words.replace("&", "&amp;").replace("<", "&lt;");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  void add(String format, Object... values) {
    text.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  String finish() {
    return text + "</svg>\n";
  }
}
