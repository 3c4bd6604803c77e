package io.ringway.internal.os.jnr;

import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.ErrnoException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

final class UnixControlListener implements ControlListener {
  private final Descriptor socket;

  UnixControlListener(Descriptor socket) {
    this.socket = socket;
  }

  @Override
  public int fd() {
    return socket.number();
  }

  @Override
  public @Nullable ControlSocket accept() throws IOException {
    while (true) {
      int accepted = Native.C.accept4(socket.requireOpen(), 0, 0, UnixSockets.FLAGS);
      if (accepted != -1) {
        return UnixControlSocket.adopt(new Descriptor(accepted));
      }
      int errno = Native.errno();
      if (errno == ErrnoException.EAGAIN) {
        return null;
      }
      if (errno != ErrnoException.EINTR && errno != ErrnoException.ECONNABORTED) {
        throw Native.failure("accept4", errno);
      }
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
