package io.ringway.internal.device.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.writer.Stats;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class DriverTest {
  @Test
  void itsThreadOutlivesFailuresThatItCannotEvenReport() throws Exception {
    Queue<Throwable> failures =
        new ArrayDeque<>(
            List.of(new OutOfMemoryError(), new IllegalStateException(), new LinkageError()));
    CompletableFuture<Thread> survivor = new CompletableFuture<>();
    Linux linux = Linux.load();
    int wakeUp = linux.createEventFd();
    Fabric fabric =
        fabricOn(
            linux,
            (proxy, method, arguments) -> {
              if (method.getName().equals("progress")) {
                if (!failures.isEmpty()) {
                  throw failures.remove();
                }
                survivor.complete(Thread.currentThread());
              }
              return method.getName().equals("wakeUpDescriptor") ? (Object) wakeUp : false;
            });
    PrintStream original = System.err;
    System.setErr(new PrintStream(new Throwing()));
    try {
      fabric.driver().start();
      Thread thread = survivor.get(30, TimeUnit.SECONDS);
      assertThat(thread.getThreadGroup().getParent()).isNull();
      assertThat(thread.getContextClassLoader()).isNull();
    } finally {
      System.setErr(original);
      fabric.freezeAndFlushAtExit();
      linux.close(wakeUp);
    }
  }

  private static Fabric fabricOn(Linux linux, InvocationHandler worker) throws Exception {
    Settings settings = Settings.of(Map.of());
    Log log = new Log(settings);
    Stats stats = Stats.inMemory(1);
    Services services =
        new Services(settings, stats, log, new ServiceLoop(log), new MemoryBudget(0, stats));
    Class<?>[] types = {UcxWorker.class};
    var fake = (UcxWorker) Proxy.newProxyInstance(UcxWorker.class.getClassLoader(), types, worker);
    return new Fabric(services, linux, fake, new SecureRandom());
  }

  private static final class Throwing extends OutputStream {
    @Override
    public void write(int ignored) {
      throw new IllegalStateException("closed");
    }
  }
}
