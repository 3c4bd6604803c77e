package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.Linux;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The sockets in the rendezvous folder. Each is named for an address that a process connects from,
 * so a server knows from a listing whom to ask, and knows a remote client without asking anyone.
 * Used by the service thread.
 */
final class FolderIndex {
  private static final Pattern NAME = Pattern.compile("([0-9a-f]{8}|[0-9a-f]{32})-[0-9a-f]{16}");

  /**
   * A folder's time of change is coarse, so a listing this soon after one may have missed another.
   */
  private static final long COARSENESS_MILLIS = 50;

  /** A younger socket that refuses may belong to a process that is just about to listen. */
  private static final long NEWBORN_MILLIS = 10_000;

  private final Path folder;
  private Map<String, List<Path>> byAddress = Map.of();
  private @Nullable FileTime listedAsOf;

  FolderIndex(Path folder) {
    this.folder = folder;
  }

  /** A name that no socket has had before. */
  Path newSocket(InetAddress address, long random) {
    return folder.resolve(textOf(address) + "-" + HexFormat.of().toHexDigits(random));
  }

  /** Several processes can have one address: in one namespace, or in networks with one subnet. */
  List<Path> socketsOf(InetAddress address) throws IOException {
    refresh();
    return byAddress.getOrDefault(textOf(address), List.of());
  }

  /**
   * Null if the socket's process has gone. Its file is then removed, unless it is another user's.
   */
  @Nullable ControlSocket connect(Linux linux, Path socket) throws IOException {
    try {
      return linux.connectTo(socket);
    } catch (ErrnoException e) {
      if (e.errno() != ErrnoException.ECONNREFUSED && e.errno() != ErrnoException.ENOENT) {
        throw e;
      }
      File file = socket.toFile();
      if (System.currentTimeMillis() - file.lastModified() > NEWBORN_MILLIS) {
        boolean unused = file.delete();
      }
      return null;
    }
  }

  /** Removes what crashed processes have left. */
  void sweep(Linux linux) throws IOException {
    refresh();
    for (List<Path> sockets : byAddress.values()) {
      for (Path socket : sockets) {
        try {
          ControlSocket alive = connect(linux, socket);
          if (alive != null) {
            alive.close();
          }
        } catch (IOException busyOrForbidden) {
          // It is no litter, as far as can be known.
        }
      }
    }
  }

  private void refresh() throws IOException {
    FileTime changed = Files.getLastModifiedTime(folder);
    if (changed.equals(listedAsOf)) {
      return;
    }
    boolean settled = Math.abs(System.currentTimeMillis() - changed.toMillis()) > COARSENESS_MILLIS;
    Map<String, List<Path>> listed = new HashMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (name.matches()) {
          listed.computeIfAbsent(name.group(1), address -> new ArrayList<>()).add(file);
        }
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e);
    }
    byAddress = listed;
    listedAsOf = settled ? changed : null;
  }

  private static String textOf(InetAddress address) {
    return HexFormat.of().formatHex(address.getAddress());
  }
}
