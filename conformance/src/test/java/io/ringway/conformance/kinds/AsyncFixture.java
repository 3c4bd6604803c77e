package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.randomBytes;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.CompletionHandler;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/** Adds groups, and writes that cannot finish until the peer reads. */
abstract class AsyncFixture extends Fixture {
  static final byte[] FLOOD = randomBytes(FLOOD_BYTES);

  enum Pool {
    DEFAULT,
    FIXED,
    CACHED
  }

  /** The threads of the groups that this test has made. */
  final Set<Thread> poolThreads = ConcurrentHashMap.newKeySet();

  final AsynchronousChannelGroup group(Pool pool, int threads) throws IOException {
    if (pool == Pool.DEFAULT) {
      return null;
    }
    AsynchronousChannelGroup group =
        pool == Pool.FIXED
            ? AsynchronousChannelGroup.withFixedThreadPool(threads, this::newThread)
            : AsynchronousChannelGroup.withCachedThreadPool(
                Executors.newCachedThreadPool(this::newThread), threads);
    own(group::shutdownNow);
    return group;
  }

  final Pair<AsyncEnd> pairIn(AsynchronousChannelGroup group) throws Exception {
    return untouchedPair(AsyncEnd.listen(group), address -> AsyncEnd.connect(group, address))
        .proven();
  }

  /** Writes {@link #FLOOD} from handler to handler, and returns once that is under way. */
  static CompletableFuture<Void> flood(AsyncEnd end, long timeoutMillis) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    new CompletionHandler<Integer, Integer>() {
      @Override
      public void completed(Integer count, Integer before) {
        int offset = before + count;
        if (offset == FLOOD.length) {
          done.complete(null);
        } else {
          ByteBuffer next =
              ByteBuffer.wrap(FLOOD, offset, Math.min(1 << 18, FLOOD.length - offset));
          end.channel().write(next, timeoutMillis, MILLISECONDS, offset, this);
        }
      }

      @Override
      public void failed(Throwable failure, Integer before) {
        done.completeExceptionally(failure);
      }
    }.completed(0, 0);
    return done;
  }

  static CompletableFuture<Void> stalledFlood(AsyncEnd end) {
    CompletableFuture<Void> flood = flood(end, 0);
    assertStaysPending(flood);
    return flood;
  }

  static Completion<Integer> startRead(AsyncEnd end, int size) {
    Completion<Integer> read = new Completion<>();
    end.channel().read(ByteBuffer.allocate(size), null, read);
    return read;
  }

  private Thread newThread(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    poolThreads.add(thread);
    return thread;
  }
}
