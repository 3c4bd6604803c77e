package io.ringway.internal.os.jnr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringway.internal.os.ErrnoException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingsTest {
  private static final int MFD_ALLOW_SEALING = 2;
  private static final int F_ADD_SEALS = 1033;

  @Test
  void noBindingTakesExactlySixPrimitives() throws Exception {
    Path folder = Path.of(LibC.class.getResource("LibC.class").toURI()).getParent();
    List<Method> bindings = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        String name =
            LibC.class.getPackageName()
                + "."
                + folder.relativize(file).toString().replace(".class", "").replace('/', '.');
        Class<?> type = Class.forName(name, false, LibC.class.getClassLoader());
        if (type.isInterface()) {
          bindings.addAll(List.of(type.getDeclaredMethods()));
        }
      }
    }
    assertThat(bindings)
        .isNotEmpty()
        .noneMatch(
            method ->
                method.getParameterCount() == 6
                    && Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive));
  }

  @Test
  void sixthArgumentOfMmapArrives() throws IOException {
    SealedMemory memory = new SealedMemory();
    int page = memory.pageSize();
    int fd = memory.create("test", 2L * page);
    var whole = memory.map(fd, 2 * page, 2L * page);
    whole.buffer().putInt(page, 42);
    long secondPage = Native.check("mmap", Native.C.mmap(0, page, 1, 1, fd, page));
    assertThat(Native.view(secondPage, page).getInt(0)).isEqualTo(42);
    memory.unmap(secondPage, page);
    whole.unmap();
    Native.C.close(fd);
  }

  @Test
  void aMappingStaysSparseInAProgramThatLocksItsMemory() throws IOException {
    assumeTrue(Native.C.geteuid() == 0, "another user's JVM could pass its limit of locked memory");
    int lockFutureMappings = 2;
    SealedMemory memory = new SealedMemory();
    int fd = memory.create("locked", 1 << 20);
    assertThat(new CFunction("mlockall").call(lockFutureMappings, 0, 0)).isZero();
    var mapping = memory.map(fd, 1 << 20, 1 << 20);
    new CFunction("munlockall").call(0, 0, 0);

    assertThat(Files.readString(Path.of("/proc/self/smaps")).split("memfd:locked", -1)[1].lines())
        .filteredOn(line -> line.startsWith("Rss:"))
        .first()
        .asString()
        .endsWith(" 0 kB");
    mapping.unmap();
    Native.C.close(fd);
  }

  @Test
  void errnoOutlastsTheCopyingOfArrays() {
    assertThat(Native.C.getpeername(-1, new byte[16], new int[] {16})).isEqualTo(-1);
    assertThat(Native.errno()).isEqualTo(ErrnoException.EBADF);
  }

  @Test
  void aMissingFunctionIsNamed() {
    assertThatThrownBy(() -> new CFunction("no_such_function"))
        .isInstanceOf(UnsatisfiedLinkError.class)
        .hasMessageContaining("no_such_function");
  }

  @ParameterizedTest
  @CsvSource({
    "0, not sealed against shrinking",
    "10, sealed against writing",
    "18, sealed against writing"
  })
  void memoryWithTheWrongSealsIsNotMapped(int seals, String reason) {
    int fd = Native.C.memfd_create("test", MFD_ALLOW_SEALING);
    Native.C.ftruncate(fd, 4096);
    Native.C.fcntl(fd, F_ADD_SEALS, seals);
    assertThatThrownBy(() -> new SealedMemory().map(fd, 4096, 4096)).hasMessageContaining(reason);
    Native.C.close(fd);
  }
}
