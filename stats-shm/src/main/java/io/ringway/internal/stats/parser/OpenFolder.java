package io.ringway.internal.stats.parser;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.ringway.internal.stats.Proc;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A folder held by its descriptor. Its owner may swap any name for a link at any moment, so every
 * operation here is relative to the descriptor and follows no link. Entries are given as paths, of
 * which only the last name counts.
 */
public final class OpenFolder implements Closeable {
  private static final int WRITABLE_BY_OTHERS = 0022;

  /**
   * What stat(2) says of a file.
   *
   * @param key the device and inode
   */
  public record Status(Object key, long uid, int mode) {
    private static final int TYPE_BITS = 0170000;

    static Status of(Path path, LinkOption... links) throws IOException {
      Map<String, Object> status = Files.readAttributes(path, "unix:fileKey,uid,mode", links);
      return new Status(
          Objects.requireNonNull(status.get("fileKey")),
          Integer.toUnsignedLong((Integer) status.getOrDefault("uid", -1)),
          (Integer) status.getOrDefault("mode", 0));
    }

    public boolean isFile() {
      return (mode & TYPE_BITS) == 0100000;
    }

    public boolean isFolder() {
      return (mode & TYPE_BITS) == 0040000;
    }

    public boolean isWritableByOthers() {
      return (mode & WRITABLE_BY_OTHERS) != 0;
    }
  }

  private final Path path;
  private final DirectoryStream<Path> stream;
  private final Status status;

  private OpenFolder(Path path, DirectoryStream<Path> stream) throws IOException {
    this.path = path;
    this.stream = stream;
    status = Status.of(path);
    if (stream instanceof SecureDirectoryStream<Path> secure) {
      requireSame(
          status, secure.getFileAttributeView(BasicFileAttributeView.class).readAttributes());
    } else if (status.uid() != Proc.effectiveUid()) {
      throw new IOException("this JDK cannot open another user's folder safely");
    }
  }

  /** Follows links. To refuse them, compare {@link #status()} with what the parent showed. */
  @SuppressWarnings("StreamResourceLeak") // The result owns it.
  public static OpenFolder open(Path path) throws IOException {
    // The dot makes a FIFO fail, where the JDK would wait for a writer.
    DirectoryStream<Path> stream = Files.newDirectoryStream(path.resolve("."));
    try {
      return new OpenFolder(path, stream);
    } catch (IOException | RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  public Status status() {
    return status;
  }

  public Status status(Path entry) throws IOException {
    // Only a path gives the uid as a number.
    Status byPath = Status.of(resolve(entry), NOFOLLOW_LINKS);
    requireSame(byPath, attributes(entry));
    return byPath;
  }

  /** At most that many entries. It can be called once. */
  public List<Path> list(int limit) throws IOException {
    List<Path> entries = new ArrayList<>();
    try {
      for (var each = stream.iterator(); entries.size() < limit && each.hasNext(); ) {
        entries.add(resolve(each.next()));
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    return entries;
  }

  public BasicFileAttributes attributes(Path entry) throws IOException {
    return stream instanceof SecureDirectoryStream<Path> secure
        ? secure
            .getFileAttributeView(name(entry), BasicFileAttributeView.class, NOFOLLOW_LINKS)
            .readAttributes()
        : Files.readAttributes(resolve(entry), BasicFileAttributes.class, NOFOLLOW_LINKS);
  }

  public FileChannel channel(Path entry, OpenOption... options) throws IOException {
    Set<OpenOption> all = new HashSet<>(List.of(options));
    all.add(NOFOLLOW_LINKS);
    return stream instanceof SecureDirectoryStream<Path> secure
        ? (FileChannel) secure.newByteChannel(name(entry), all)
        : FileChannel.open(resolve(entry), all);
  }

  public void rename(Path from, Path to) throws IOException {
    if (stream instanceof SecureDirectoryStream<Path> secure) {
      secure.move(name(from), secure, name(to));
    } else {
      Files.move(resolve(from), resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** False if there is no such entry, or it is a folder. */
  public boolean delete(Path entry) throws IOException {
    try {
      if (attributes(entry).isDirectory()) {
        return false;
      } else if (stream instanceof SecureDirectoryStream<Path> secure) {
        secure.deleteFile(name(entry));
      } else {
        Files.delete(resolve(entry));
      }
      return true;
    } catch (NoSuchFileException gone) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  private Path resolve(Path entry) {
    return path.resolve(name(entry));
  }

  private static Path name(Path entry) {
    return Objects.requireNonNull(entry.getFileName());
  }

  private static void requireSame(Status byPath, BasicFileAttributes held) throws IOException {
    if (!byPath.key().equals(held.fileKey())) {
      throw new IOException("it was replaced while it was being read");
    }
  }
}
