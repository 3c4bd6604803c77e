package io.ringway.internal.stats.format;

import java.net.InetSocketAddress;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One of a process's latest errors. All of its text is safe to print.
 *
 * @param number counts the process's errors from 1, so the oldest shows how many were overwritten
 * @param socketId zero if the error belongs to no socket
 */
public record ErrorEntry(
    long number,
    Instant time,
    long socketId,
    @Nullable InetSocketAddress local,
    @Nullable InetSocketAddress remote,
    String syndrome,
    Source source,
    String detail) {}
