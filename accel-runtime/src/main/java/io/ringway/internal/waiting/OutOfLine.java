package io.ringway.internal.waiting;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * A long method that the compiler must not copy into its callers. Each connection's first calls go
 * through the kernel, which is enough for JDK 17 to copy that whole path into every loop of the
 * program. On two cores that costs seconds of compiling, and leaves no room for the quick path.
 *
 * @param <T> what the method works on
 */
public interface OutOfLine<T> {
  long runOutOfLine(T subject, long number) throws IOException;

  static <T> long call(OutOfLine<T> method, T subject, long number) throws IOException {
    try {
      return (long) Handle.opaque.invokeExact(method, (Object) subject, number);
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable undeclared) {
      throw new IOException(undeclared);
    }
  }

  /**
   * Java has no way to forbid inlining, but the compiler cannot see through a handle in a variable.
   */
  final class Handle {
    @SuppressWarnings({"FieldCanBeFinal", "NonFinalStaticField"}) // It must not be a constant.
    private static MethodHandle opaque = find();

    private Handle() {}

    private static MethodHandle find() {
      MethodType type = MethodType.methodType(long.class, Object.class, long.class);
      try {
        return MethodHandles.lookup().findVirtual(OutOfLine.class, "runOutOfLine", type);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(e.getMessage(), e);
      }
    }
  }
}
