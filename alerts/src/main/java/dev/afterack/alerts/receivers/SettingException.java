package dev.afterack.alerts.receivers;

/** A setting cannot be used. Unlike a library's message, this one never holds the value. */
final class SettingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  SettingException(String message) {
    super(message);
  }
}
