package io.ringway.internal.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;

/**
 * Some classes of jnr-ffi get a java.util.logging logger as they load. That would fix the log
 * manager and its configuration before the program has chosen them, so they get a {@code
 * LazyLogger} instead.
 */
final class LoggerSwap {
  private static final String EAGER_PACKAGE = "jnr.ffi.util.ref.";

  /** The constants of a class file that name the logger's type: class, field and getters. */
  private static final List<String> CONSTANTS =
      List.of("#", "L#;", "()L#;", "(Ljava/lang/String;)L#;");

  private static final String EAGER = "java/util/logging/Logger";
  private static final String LAZY = NativeBindings.PACKAGE.replace('.', '/') + "LazyLogger";

  private LoggerSwap() {}

  static byte[] apply(String className, byte[] classFile) {
    if (!className.startsWith(EAGER_PACKAGE)) {
      return classFile;
    }
    String bytes = new String(classFile, ISO_8859_1);
    for (String constant : CONSTANTS) {
      bytes =
          bytes.replace(
              poolEntry(constant.replace("#", EAGER)), poolEntry(constant.replace("#", LAZY)));
    }
    return bytes.getBytes(ISO_8859_1);
  }

  /** Tag 1, then a 16-bit length. Entries are found by index, so their lengths may change. */
  private static String poolEntry(String shortAscii) {
    return "\1\0" + (char) shortAscii.length() + shortAscii;
  }
}
