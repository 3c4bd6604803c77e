package io.ringway.internal.jdk;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.net.InetSocketAddress;

/**
 * One of the JDK's own two socket events. An event of Ringway's would be another type, which a
 * recording's settings and its viewers do not know. Each JDK keeps these somewhere else, and on one
 * that is unknown the event is never enabled. A record, so that its handles compile as constants.
 *
 * @param shouldCommit takes the duration and the end time
 * @param commit takes the fields of a read, of which a write has fewer
 */
record JdkSocketEvent(
    MethodHandle enabled, MethodHandle timestamp, MethodHandle shouldCommit, MethodHandle commit) {
  private static final MethodType ENABLED = methodType(boolean.class);
  private static final MethodType TIMESTAMP = methodType(long.class);
  private static final MethodType SHOULD_COMMIT = methodType(boolean.class, long.class);

  /** Start, duration, host, address, port and bytes. */
  private static final MethodType WRITE_FIELDS =
      methodType(
          void.class, long.class, long.class, String.class, String.class, int.class, long.class);

  private static final int TIMEOUT_INDEX = 5;

  /** With the timeout ahead of the bytes, and the end of the stream behind them. */
  private static final MethodType READ_FIELDS =
      WRITE_FIELDS
          .insertParameterTypes(TIMEOUT_INDEX, long.class)
          .appendParameterTypes(boolean.class);

  static final JdkSocketEvent READ =
      JdkInternals.privileged(() -> find("SocketReadEvent", "SOCKET_READ", READ_FIELDS));
  static final JdkSocketEvent WRITE =
      JdkInternals.privileged(() -> find("SocketWriteEvent", "SOCKET_WRITE", WRITE_FIELDS));

  long begin() {
    try {
      return (boolean) enabled.invokeExact()
          ? (long) timestamp.invokeExact()
          : SocketEvents.NOT_RECORDED;
    } catch (Throwable recorderFailed) {
      return SocketEvents.NOT_RECORDED;
    }
  }

  void end(long start, long bytes, InetSocketAddress peer, long timeoutMillis) {
    try {
      long end = (long) timestamp.invokeExact();
      if ((boolean) shouldCommit.invokeExact(end - start, end)) {
        commit.invokeExact(
            start,
            end - start,
            hostOf(peer),
            peer.getAddress().getHostAddress(),
            peer.getPort(),
            timeoutMillis,
            Math.max(0, bytes),
            bytes < 0);
      }
    } catch (Throwable recorderFailed) {
      // The bytes have moved, so the program's call must not fail for an event.
    }
  }

  /** Up to JDK 21 a peer with no name has an empty host, and later its address. */
  private static String hostOf(InetSocketAddress peer) {
    String host = peer.getHostString();
    return Runtime.version().feature() <= 21 && host.equals(peer.getAddress().getHostAddress())
        ? ""
        : host;
  }

  private static JdkSocketEvent find(String eventClass, String constant, MethodType fields) {
    int jdk = Runtime.version().feature();
    try {
      return jdk <= 21
          ? inRecorderModule(jdk, eventClass, constant, fields)
          : inBaseModule(jdk, eventClass, fields);
    } catch (ReflectiveOperationException | RuntimeException unknownJdk) {
      MethodHandle never = MethodHandles.constant(boolean.class, false);
      return new JdkSocketEvent(never, never, never, never);
    }
  }

  private static JdkSocketEvent inRecorderModule(
      int jdk, String eventClass, String constant, MethodType fields)
      throws ReflectiveOperationException {
    boolean hasHandlers = jdk < 19;
    Class<?> table =
        Class.forName("jdk.jfr.events." + (hasHandlers ? "Handlers" : "EventConfigurations"));
    Class<?> type = table.getField(constant).getType();
    Lookup inside = JdkInternals.lookupInside(table);
    Object settings = inside.findStaticVarHandle(table, constant, type).get();
    return new JdkSocketEvent(
        inside.findVirtual(type, "isEnabled", ENABLED).bindTo(settings),
        inside.findStatic(type, "timestamp", TIMESTAMP),
        dropArguments(
            inside.findVirtual(type, "shouldCommit", SHOULD_COMMIT).bindTo(settings),
            1,
            long.class),
        takingReadFields(
            hasHandlers
                ? insertArguments(inside.findVirtual(type, "write", fields), 0, settings)
                : inside.findStatic(
                    Class.forName("jdk.jfr.events." + eventClass), "commit", fields)));
  }

  private static JdkSocketEvent inBaseModule(int jdk, String eventClass, MethodType fields)
      throws ReflectiveOperationException {
    Class<?> event = Class.forName("jdk.internal.event." + eventClass);
    Lookup inside = JdkInternals.lookupInside(event);
    return new JdkSocketEvent(
        inside.findStatic(event, "enabled", ENABLED),
        inside.findStatic(event, "timestamp", TIMESTAMP),
        jdk < 25
            ? dropArguments(inside.findStatic(event, "shouldCommit", SHOULD_COMMIT), 1, long.class)
            : inside.findStatic(
                event, "shouldThrottleCommit", SHOULD_COMMIT.appendParameterTypes(long.class)),
        takingReadFields(inside.findStatic(event, "commit", fields)));
  }

  private static MethodHandle takingReadFields(MethodHandle commit) {
    if (commit.type().equals(READ_FIELDS)) {
      return commit;
    }
    MethodHandle withTimeout = dropArguments(commit, TIMEOUT_INDEX, long.class);
    return dropArguments(withTimeout, withTimeout.type().parameterCount(), boolean.class);
  }
}
