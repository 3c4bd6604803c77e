package io.ringway.internal.os;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A UCX worker that sends and receives tagged messages, reliably and in order. It is in UCX's
 * serialized mode: any thread may call it, but only one at a time, {@link #signal} excepted.
 * Endpoints and requests are UCX's own handles.
 */
public interface UcxWorker {
  /** In place of a request: the send is complete, and its memory may be used again. */
  int DONE = 0;

  /** In place of a request or a length: the operation has failed. */
  int FAILED = -1;

  /** In place of a length: the request is still under way. */
  int PENDING = -2;

  /** Native memory, which is the caller's until {@link #free}. */
  record Block(long address, ByteBuffer bytes) {}

  /** What a peer needs in order to {@link #connect}. */
  byte[] address();

  /** UCX trusts the address blindly. {@code onFailure} runs inside {@link #progress}. */
  long connect(byte[] address, Runnable onFailure) throws IOException;

  /** Closes an endpoint at once, and fails the sends that it still holds. */
  void disconnect(long endpoint);

  /** Returns a request, {@link #DONE} or {@link #FAILED}. */
  long send(long endpoint, long tag, long address, int length);

  /** Posts a buffer for the next message with this tag. Returns a request or {@link #FAILED}. */
  long receive(long tag, long address, int capacity);

  /** Returns {@link #PENDING}, or else frees the request and returns DONE or FAILED. */
  int finish(long request);

  /** Returns {@link #PENDING}, or else frees the request and returns a length or FAILED. */
  int finishReceive(long request);

  /** Hastens the end of a request. It must still be finished before its memory is freed. */
  void cancel(long request);

  /** Moves messages along, and returns whether there was anything to do. */
  boolean progress();

  /** Turns readable on the first event after {@link #arm}. */
  int wakeUpDescriptor();

  /** Returns false if events are waiting, which {@link #progress} must take first. */
  boolean arm();

  /** Makes the wake-up descriptor readable. */
  void signal();

  Block allocate(int size);

  void free(Block block);

  /** For a worker that has no endpoint and no request. */
  void close();
}
