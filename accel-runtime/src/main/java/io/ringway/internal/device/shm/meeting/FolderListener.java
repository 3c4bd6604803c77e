package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This process's socket in the rendezvous folder, for one of its addresses. On the service thread.
 */
final class FolderListener {
  private static final int VISITORS_PER_TURN = 32;
  private static final long REST_MILLIS = 100;

  /** A refusal says nothing of which connection the server meant, so it explains recent ones. */
  private static final long REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(6);

  private final FolderDevice device;
  private final ServiceLoop loop;
  private final Path file;
  private final ControlListener listener;
  private boolean closed;
  private @Nullable Reason refusal;
  private long refusedNanos;

  FolderListener(FolderDevice device, Path file) throws IOException {
    this.device = device;
    this.file = file;
    loop = device.sessions.services().loop();
    device.sessions.descriptors().takeForName();
    try {
      listener = device.sessions.linux().listenAt(file);
    } catch (IOException e) {
      device.sessions.descriptors().release(1);
      throw e;
    }
    try {
      loop.watch(listener.fd(), this::onVisitors);
      file.toFile().deleteOnExit();
    } catch (IOException | IllegalStateException | LinkageError failedOrExiting) {
      close();
      throw new IOException(failedOrExiting);
    }
  }

  /** False if somebody has removed the file. */
  boolean isShown() {
    return file.toFile().exists();
  }

  @Nullable Reason latestRefusal() {
    return System.nanoTime() - refusedNanos < REFUSAL_NANOS ? refusal : null;
  }

  /** A visitor was of another user or another version. */
  void onRefused(Reason reason) {
    refusal = reason;
    refusedNanos = System.nanoTime();
  }

  private void onVisitors() {
    try {
      for (int i = 0; i < VISITORS_PER_TURN; i++) {
        ControlSocket visitor = listener.accept();
        if (visitor == null) {
          return;
        }
        new ClientAnswer(device, this).begin(visitor);
      }
    } catch (IOException outOfDescriptors) {
      loop.unwatch(listener.fd()); // It would stay readable, and keep the service thread busy.
      loop.after(REST_MILLIS, this::resume);
    }
  }

  private void resume() {
    try {
      if (!closed) {
        loop.watch(listener.fd(), this::onVisitors);
      }
    } catch (IOException e) {
      loop.after(REST_MILLIS, this::resume);
    }
  }

  void close() {
    closed = true;
    loop.unwatch(listener.fd());
    listener.close();
    device.sessions.descriptors().release(1);
    boolean unused = file.toFile().delete();
  }
}
