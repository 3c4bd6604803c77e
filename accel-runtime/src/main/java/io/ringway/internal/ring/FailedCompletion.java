package io.ringway.internal.ring;

import java.nio.ByteBuffer;

/**
 * A completion that failed or cannot be right. It looks into the queue's memory, so it must be
 * reported before that is reused or unmapped.
 *
 * @param decoded the completion's fields, as {@code name=value} words
 * @param payload the bytes of the request's buffer that the completion stands for
 */
public record FailedCompletion(String decoded, WorkRequest request, ByteBuffer payload) {}
