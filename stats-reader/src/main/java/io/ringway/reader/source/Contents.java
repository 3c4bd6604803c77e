package io.ringway.reader.source;

import java.util.List;

/** The readable segments of a folder, oldest first, and what is wrong with the others. */
public record Contents(List<Found> found, List<Failure> failures) {}
