package io.ringway.conformance.kinds;

import java.nio.channels.CompletionHandler;
import java.util.concurrent.CompletableFuture;

/** A completion handler that a test can wait for. */
public final class Completion<V> extends CompletableFuture<V>
    implements CompletionHandler<V, Object> {
  private volatile Thread thread;
  private volatile Object attachment;

  @Override
  public void completed(V result, Object attached) {
    note(attached);
    complete(result);
  }

  @Override
  public void failed(Throwable failure, Object attached) {
    note(attached);
    completeExceptionally(failure);
  }

  /** The thread that ran the handler. */
  Thread thread() {
    return thread;
  }

  Object attachment() {
    return attachment;
  }

  private void note(Object attached) {
    thread = Thread.currentThread();
    attachment = attached;
  }
}
