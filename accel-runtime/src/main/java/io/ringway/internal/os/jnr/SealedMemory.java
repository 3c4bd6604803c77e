package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;

import io.ringway.internal.os.Mapping;
import io.ringway.internal.os.MappingBudget;
import io.ringway.internal.os.Region;
import java.io.IOException;
import java.util.Objects;

/** Makes, checks and maps memfds. */
final class SealedMemory implements Mapping.Pages {
  private static final int MFD_CLOEXEC = 1;
  private static final int MFD_ALLOW_SEALING = 2;
  private static final int F_ADD_SEALS = 1033;
  private static final int F_GET_SEALS = 1034;
  private static final int F_SEAL_SEAL = 1;
  private static final int F_SEAL_SHRINK = 2;
  private static final int F_SEAL_GROW = 4;
  private static final int F_SEAL_WRITE = 8;
  private static final int F_SEAL_FUTURE_WRITE = 16;
  private static final int SEEK_END = 2;
  private static final int STATFS_LONGS = 15;
  private static final long TMPFS_MAGIC = 0x01021994;
  private static final int PROT_NONE = 0;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_SHARED = 1;
  private static final int MADV_REMOVE = 9;
  private static final int MADV_NOHUGEPAGE = 15;
  private static final int MADV_DONTDUMP = 16;
  private static final int RLIMIT_AS = 9;

  private final int pageSize = C.getpagesize();
  private final MappingBudget budget = new MappingBudget();

  int create(String name, long size) throws IOException {
    int fd = check("memfd_create", C.memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
    try {
      check("ftruncate", C.ftruncate(fd, size));
      check("F_ADD_SEALS", C.fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL));
      return fd;
    } catch (IOException e) {
      C.close(fd);
      throw e;
    }
  }

  Mapping map(int fd, int size, long fileSize) throws IOException {
    // Seals first: a size read before them could still change.
    int seals = check("F_GET_SEALS", C.fcntl(fd, F_GET_SEALS, 0));
    if ((seals & F_SEAL_SHRINK) == 0) {
      throw new IOException("Shared memory is not sealed against shrinking");
    }
    if ((seals & (F_SEAL_WRITE | F_SEAL_FUTURE_WRITE)) != 0) {
      throw new IOException("Shared memory is sealed against writing");
    }
    long actualSize = check("lseek", C.lseek(fd, 0, SEEK_END));
    if (actualSize != fileSize) {
      throw new IOException("Shared memory has " + actualSize + " bytes, not " + fileSize);
    }
    long[] statfs = new long[STATFS_LONGS];
    check("fstatfs", C.fstatfs(fd, statfs));
    if (statfs[0] != TMPFS_MAGIC) {
      throw new IOException("Shared memory is made of huge pages, which can fault");
    }
    budget.take();
    try {
      long address = mapSparsely(fd, 0, size);
      return new Mapping(Native.view(address, size), address, this);
    } catch (IOException e) {
      budget.release();
      throw e;
    }
  }

  Region mapMore(int fd, long offset, long size) throws IOException {
    long address = mapSparsely(fd, offset, size);
    budget.count();
    return new MappedRegion(address, size);
  }

  /** Three things would fill in the holes: a program's mlockall, huge pages and a core dump. */
  private long mapSparsely(int fd, long offset, long size) throws IOException {
    long spare = addressSpaceToLeave();
    long address = check("mmap", C.mmap(0, size + spare, PROT_NONE, MAP_SHARED, fd, offset));
    if (spare > 0) {
      C.munmap(address + size, spare);
    }
    C.munlock(address, size);
    C.madvise(address, size, MADV_NOHUGEPAGE);
    C.madvise(address, size, MADV_DONTDUMP);
    try {
      check("mprotect", C.mprotect(address, size, PROT_READ_WRITE));
      return address;
    } catch (IOException e) {
      C.munmap(address, size);
      throw e;
    }
  }

  /** Under {@code ulimit -v}, a mapping must leave the program room for its threads. */
  private long addressSpaceToLeave() {
    long[] softAndHard = new long[2];
    C.getrlimit(RLIMIT_AS, softAndHard);
    return softAndHard[0] < 0 ? 0 : (softAndHard[0] / 8) & -pageSize;
  }

  @Override
  public int pageSize() {
    return pageSize;
  }

  @Override
  public void discard(long address, int length) {
    C.madvise(address, length, MADV_REMOVE);
  }

  @Override
  public void unmap(long address, int length) {
    C.munmap(address, length);
    budget.release();
  }

  private final class MappedRegion implements Region, Mapping.Pages {
    private final long start;
    private final long size;

    MappedRegion(long start, long size) {
      this.start = start;
      this.size = size;
    }

    @Override
    public Mapping slice(long offset, int length) {
      Objects.checkFromIndexSize(offset, length, size);
      return new Mapping(Native.view(start + offset, length), start + offset, this);
    }

    @Override
    public int pageSize() {
      return pageSize;
    }

    @Override
    public void discard(long address, int length) {
      SealedMemory.this.discard(address, length);
    }

    @Override
    public void unmap(long address, int length) {
      throw new IllegalStateException("a slice is unmapped with its region");
    }

    @Override
    public void unmap() {
      C.munmap(start, size);
      budget.release();
    }
  }
}
