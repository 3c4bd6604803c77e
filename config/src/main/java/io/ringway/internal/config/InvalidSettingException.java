package io.ringway.internal.config;

/** A setting that cannot be used. The message is one line, complete enough to show on its own. */
public final class InvalidSettingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  InvalidSettingException(String key, String value, String source, String allowed) {
    super(
        "Invalid setting "
            + key
            + "=\""
            + Text.printable(value)
            + "\" (from "
            + Text.printable(source)
            + "). Allowed: "
            + allowed
            + ".");
  }
}
