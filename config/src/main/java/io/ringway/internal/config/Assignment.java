package io.ringway.internal.config;

/** A value as the user wrote it, and where. */
record Assignment(String value, String source) {
  Assignment {
    value = value.strip();
    // Properties files, and the variable files of Docker and others, keep the quotes.
    if (isWrapped(value, "\"") || isWrapped(value, "'")) {
      value = value.substring(1, value.length() - 1).strip();
    }
  }

  private static boolean isWrapped(String text, String quote) {
    return text.length() >= 2 && text.startsWith(quote) && text.endsWith(quote);
  }

  InvalidSettingException invalid(Setting<?> setting, String allowed) {
    return new InvalidSettingException(setting.key(), value, source, allowed);
  }
}
