package io.ringway.internal.descriptor;

import io.ringway.internal.jdk.JdkDescriptors;
import java.io.FileDescriptor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What Ringway knows of each descriptor, by its number. Linux reuses a number at once, so an entry
 * leaves before its descriptor closes. Any thread may call any method.
 */
public final class Descriptors {
  // Written under the class's monitor. Whoever uses a number was handed it after its entry was
  // made.
  @SuppressWarnings("AvoidVolatileArrays")
  private static volatile @Nullable Descriptor[] table = new Descriptor[64];

  private Descriptors() {}

  public static @Nullable Descriptor find(int fd) {
    @Nullable Descriptor[] current = table;
    return fd >= 0 && fd < current.length ? current[fd] : null;
  }

  /** Null for a descriptor that is no connection of Ringway's. */
  public static @Nullable CarriedSocket carried(int fd) {
    Descriptor descriptor = find(fd);
    return descriptor == null ? null : descriptor.socket();
  }

  public static @Nullable CarriedSocket carried(FileDescriptor fd) {
    return carried(JdkDescriptors.numberOf(fd));
  }

  /** The entry of an open descriptor, made if need be. */
  public static Descriptor of(int fd) {
    Descriptor descriptor = find(fd);
    return descriptor != null ? descriptor : add(fd);
  }

  public static Descriptor of(FileDescriptor fd) {
    return of(JdkDescriptors.numberOf(fd));
  }

  private static synchronized Descriptor add(int fd) {
    Descriptor descriptor = find(fd);
    if (descriptor == null) {
      descriptor = new Descriptor(fd);
      if (fd >= table.length) {
        table = Arrays.copyOf(table, 2 * fd);
      }
      if (fd >= 0) { // The system call that follows refuses any other.
        table[fd] = descriptor;
      }
    }
    return descriptor;
  }

  /** Takes a descriptor out of a set. Netty may ask for that of a number which has been reused. */
  public static void unwatch(int epoll, int fd) {
    Descriptor descriptor = find(fd);
    if (descriptor != null) {
      descriptor.leave(epoll);
    }
  }

  /** See {@link EpollSet#tryToWake}. */
  public static boolean tryToWakeThrough(int eventFd) {
    Descriptor descriptor = find(eventFd);
    Registration registration = descriptor == null ? null : descriptor.registration();
    return registration != null && registration.set.tryToWake(registration);
  }

  /** Comes just before the descriptor closes. */
  public static void close(int fd) {
    Descriptor descriptor = find(fd) == null ? null : remove(fd);
    if (descriptor != null) {
      descriptor.close();
    }
  }

  private static synchronized @Nullable Descriptor remove(int fd) {
    Descriptor descriptor = table[fd];
    table[fd] = null;
    return descriptor;
  }
}
