package org.siglake.settings;

/** Settings that a command cannot run with. The message goes into logs, and repeats no secret. */
public final class InvalidSettingException extends RuntimeException {

  public InvalidSettingException(String message) {
    super(message);
  }
}
