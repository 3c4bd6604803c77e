package io.ringway.internal.stats.runlog;

import java.util.zip.DataFormatException;

/** A count or length that no Ringway writes. Its checksum was right, so this is no accident. */
final class OverLimitException extends DataFormatException {
  private static final long serialVersionUID = 1;

  OverLimitException(String claim) {
    super(claim);
  }
}
