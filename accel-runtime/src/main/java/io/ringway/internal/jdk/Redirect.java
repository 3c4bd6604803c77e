package io.ringway.internal.jdk;

import org.jspecify.annotations.Nullable;

/**
 * Which calls go to one hook. Among overloads, the hook's parameters choose: each must have the
 * call's own type, or be an {@code Object}.
 *
 * @param callee the called method's name
 * @param caller the only method whose calls are meant, or null for all
 * @param extra what the hook takes after the call's arguments: {@link #THIS}, an int field of the
 *     calling object, or nothing
 * @param required whether a class that makes no such call is of an unknown shape
 */
public record Redirect(
    String callee, String hook, @Nullable String caller, @Nullable String extra, boolean required) {
  public static final String THIS = "this";

  public static Redirect of(String callee, String hook) {
    return new Redirect(callee, hook, null, null, true);
  }

  public Redirect in(String method) {
    return new Redirect(callee, hook, method, extra, required);
  }

  public Redirect passing(String thisOrField) {
    return new Redirect(callee, hook, caller, thisOrField, required);
  }

  public Redirect ifPresent() {
    return new Redirect(callee, hook, caller, extra, false);
  }
}
