package org.siglake.settings;

/** Settings that a command cannot run with. The message goes into logs, and repeats no secret. */
public final class InvalidSettingException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidSettingException(String message) {
    super(message);
  }
}
