package io.ringway.internal.jdk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RawMemoryTest {
  /** A whole number of pages on every platform. */
  private static final int FILE_BYTES = 64 << 10;

  /** x86-64 forgives a misaligned load, so the test lets one run over the end of a file. */
  @Test
  void aPrefetchOfAnIntLoadsOnlyItsAlignedWord(@TempDir Path folder) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve("pages"), CREATE_NEW, READ, WRITE)) {
      ByteBuffer pages = file.map(FileChannel.MapMode.READ_WRITE, 0, 2 * FILE_BYTES);
      file.truncate(FILE_BYTES);
      long lastInt = RawMemory.addressOf(pages) + FILE_BYTES - Integer.BYTES;
      try {
        assertThatCode(
                () -> {
                  RawMemory.prefetch(lastInt);
                  Thread.sleep(1); // The JVM may put off the error until a call like this one.
                })
            .doesNotThrowAnyException();
      } finally {
        Reference.reachabilityFence(pages);
      }
    }
  }
}
