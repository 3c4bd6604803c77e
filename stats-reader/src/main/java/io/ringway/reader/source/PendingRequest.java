package io.ringway.reader.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.stats.parser.OpenFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * Leaves an {@link OwnerRequest}, and withdraws it when closed. It writes only beside the segment
 * that was chosen, in a folder that no other user can change. A process heeds only its own user's
 * requests, so root writes as that user.
 */
public final class PendingRequest implements Closeable {
  private final Found found;
  private final Path segment;
  private final Path request;
  private final OpenFolder folder;
  private volatile boolean made;

  public PendingRequest(Found found, Function<Path, OwnerRequest> kind) throws IOException {
    this.found = found;
    segment = found.file().path().toAbsolutePath();
    request = kind.apply(segment).path();
    folder = OpenFolder.open(segment.resolveSibling(""));
  }

  public void ask(int code) throws IOException {
    if (folder.status().uid() != found.uid()
        || folder.status().isWritableByOthers()
        || !folder.status(segment).key().equals(found.file().status().key())) {
      throw new IOException("it is a link, or in a folder that another user can change");
    }
    AsUser.run(found.uid(), () -> write(code));
  }

  private void write(int code) throws IOException {
    Path draft = Path.of("request" + ThreadLocalRandom.current().nextLong(Long.MAX_VALUE) + ".tmp");
    try (FileChannel out = folder.channel(draft, CREATE_NEW, WRITE)) {
      out.write(US_ASCII.encode(Integer.toString(code)));
      folder.rename(draft, request);
      made = true;
    } finally {
      folder.delete(draft);
    }
  }

  @Override
  public void close() throws IOException {
    try (folder) {
      if (made) {
        AsUser.run(found.uid(), () -> folder.delete(request));
      }
    }
  }
}
