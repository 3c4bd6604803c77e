package io.ringway.internal.os;

/** A mapped part of a sparse memfd, which may be too large for one buffer. */
public interface Region {
  /** Some of it. The slice is unmapped with the region, and not by itself. */
  Mapping slice(long offset, int length);

  /** Called once. */
  void unmap();
}
