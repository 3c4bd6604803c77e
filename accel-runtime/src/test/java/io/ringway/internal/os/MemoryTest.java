package io.ringway.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MemoryTest {
  /** The largest page of any supported kernel. */
  private static final int PAGE = 64 * 1024;

  private static final int SIZE = 4 * PAGE;

  private final String name = UUID.randomUUID().toString();
  private Linux linux;
  private int fd;
  private Mapping first;
  private Mapping second;

  @BeforeEach
  void mapTwice() throws IOException {
    linux = Linux.load();
    fd = linux.createSealedMemory(name, SIZE);
    first = linux.map(fd, SIZE);
    second = linux.map(fd, SIZE);
  }

  @AfterEach
  void release() {
    first.unmap();
    second.unmap();
    linux.close(fd);
  }

  @Test
  void mappingsShareMemoryFromOffsetZero() throws IOException {
    first.buffer().put(0, (byte) 7).putLong(SIZE - 8, 42);
    assertThat(second.buffer().getLong(SIZE - 8)).isEqualTo(42);
    assertThat(second.buffer().order()).isEqualTo(ByteOrder.nativeOrder());
    assertThat(Files.readAllBytes(Path.of("/proc/self/fd/" + fd))).hasSize(SIZE).startsWith(7);
    assertThat(ProcFs.isCloseOnExec(fd)).isTrue();
  }

  @Test
  void sizeCannotChange() {
    Path file = Path.of("/proc/self/fd/" + fd);
    assertThatThrownBy(() -> Files.write(file, new byte[1])).isInstanceOf(IOException.class);
  }

  @Test
  void wrongSizeIsRefused() {
    assertThatThrownBy(() -> linux.map(fd, PAGE))
        .hasMessageContaining(SIZE + " bytes, not " + PAGE);
  }

  @Test
  void failedCreationLeaksNoDescriptor() throws IOException {
    assertThatThrownBy(() -> linux.createSealedMemory(name, -1)).hasMessageContaining("ftruncate");
    assertThat(ProcFs.descriptors(name)).isEqualTo(1);
  }

  @Test
  void discardZeroesOnlyWholePagesInTheRange() {
    for (int i = 0; i < SIZE; i++) {
      first.buffer().put(i, (byte) 1);
    }
    first.discard(PAGE - 1, PAGE + 2);
    assertThat(
            Stream.of(PAGE - 1, PAGE, 2 * PAGE - 1, 2 * PAGE)
                .map(i -> (int) second.buffer().get(i)))
        .containsExactly(1, 0, 0, 1);
    assertThatThrownBy(() -> first.discard(PAGE, SIZE))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void unmapRemovesTheMapping() throws IOException {
    first.unmap();
    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .filteredOn(line -> line.contains(name))
        .singleElement()
        .asString()
        .startsWith(Long.toHexString(second.address()));
  }

  @Test
  void futexWakesAllWaitersThroughAnotherMapping() throws InterruptedException {
    List<Thread> waiters =
        Stream.of(0L, 600_000_000_000L)
            .map(timeout -> new Thread(() -> linux.futexWait(first.address(), 0, timeout)))
            .toList();
    waiters.forEach(Thread::start);
    waiters.get(0).join(100);
    assertThat(waiters).allMatch(Thread::isAlive);

    second.buffer().putInt(0, 1);
    linux.futexWake(second.address());
    for (Thread doorbells : waiters) {
      doorbells.join();
    }
  }

  @Test
  void futexSleepsOnlyOnTheExpectedValueAndUntilItsTimeout() {
    first.buffer().putInt(0, -5);
    linux.futexWait(first.address(), 5, 0);
    long start = System.nanoTime();
    linux.futexWait(first.address(), -5, 20_000_000);
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(20_000_000);
  }

  @Test
  void wakingAllocatesNothing() throws IOException {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    int event = linux.createEventFd();
    int rounds = 10_000;
    long allocated = 0;
    for (int pass = 0; pass < 2; pass++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < rounds; i++) {
        linux.signalEventFd(event);
        linux.drainEventFd(event);
        linux.futexWake(first.address());
        linux.futexWait(first.address(), 1, 0);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    linux.close(event);
    assertThat(allocated / rounds).as("bytes a round").isZero();
  }
}
