package io.ringway.reader.output;

/** How a command writes its figures. */
public enum Format {
  TABLE,
  JSON,
  CSV;

  @Override
  public String toString() {
    return Records.word(this);
  }
}
