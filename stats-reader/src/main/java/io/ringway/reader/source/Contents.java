package io.ringway.reader.source;

import java.util.List;

/**
 * The readable segments of some folders, oldest first, and what is wrong with the others.
 *
 * @param skipped the subfolders that were not read, or not to their end
 */
public record Contents(List<Found> found, List<Failure> failures, List<Failure> skipped) {
  public Contents(List<Found> found, List<Failure> failures) {
    this(found, failures, List.of());
  }
}
