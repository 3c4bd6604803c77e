package io.ringway.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathSocketTest {
  @TempDir private Path folder;

  @Test
  void anyUserMayConnectHoweverLongThePath() throws IOException {
    Path socket = Files.createDirectory(folder.resolve("x".repeat(200))).resolve("socket");
    try (ControlListener listener = Linux.load().listenAt(socket);
        ControlSocket near = Linux.load().connectTo(socket);
        ControlSocket far = listener.accept()) {
      assertThat(far.peerUid()).isEqualTo(near.peerUid());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
          .isEqualTo("rw-rw-rw-");
    }
  }

  @Test
  void aSymbolicLinkLeadsToNoSocket() throws IOException {
    Path socket = folder.resolve("socket");
    try (ControlListener listener = Linux.load().listenAt(socket)) {
      Path link = Files.createSymbolicLink(folder.resolve("link"), socket);

      assertThatThrownBy(() -> Linux.load().connectTo(link)).isInstanceOf(ErrnoException.class);
      assertThat(listener.accept()).isNull();
    }
  }
}
