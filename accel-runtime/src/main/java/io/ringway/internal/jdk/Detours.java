package io.ringway.internal.jdk;

import java.lang.invoke.MethodType;

/**
 * Writes the class files of a <em>detour</em>: a method first offers its call to a method handle,
 * and runs its own code only if that returns a negative {@code long}.
 */
public interface Detours {
  /** The holder's static field, which must be set before the detour is first taken. */
  String HANDLE_FIELD = "handle";

  /** A package-private class with nothing but {@link #HANDLE_FIELD}. */
  byte[] holderClass(String holderName);

  /** Adds the detour to an instance method. The handle's type has the receiver first. */
  byte[] insert(byte[] classFile, String methodName, MethodType handleType, String holderName);
}
