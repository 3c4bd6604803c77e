package io.ringway.internal.os.jnr;

import com.kenai.jffi.CallContext;
import com.kenai.jffi.Invoker;
import com.kenai.jffi.Library;
import com.kenai.jffi.Type;

/**
 * A function of the C library that takes integers and pointers. It is called through jffi alone,
 * since jnr-ffi takes hundreds of milliseconds to generate its stubs.
 *
 * <p>On Linux, x86-64 and aarch64 both pass the first six such arguments in registers, variadic or
 * not, and a function ignores the registers that it has no use for. So one signature serves every
 * function. The upper half of an int result is undefined, and the caller must cast it away.
 */
final class CFunction {
  private static final Type WORD = Type.SINT64;

  /** This constructor's calls save errno. */
  private static final CallContext SIX_WORDS =
      new CallContext(WORD, WORD, WORD, WORD, WORD, WORD, WORD);

  private static final Invoker INVOKER = Invoker.getInstance();

  private final long address;

  /** The JVM is linked against the C library, so the process has its symbols whatever its name. */
  CFunction(String name) {
    address = Library.getDefault().getSymbolAddress(name);
    if (address == 0) {
      throw new UnsatisfiedLinkError("The C library has no " + name);
    }
  }

  long call(long first, long second, long third) {
    return call(first, second, third, 0, 0, 0);
  }

  long call(long first, long second, long third, long fourth, long fifth, long sixth) {
    return INVOKER.invokeN6(SIX_WORDS, address, first, second, third, fourth, fifth, sixth);
  }
}
