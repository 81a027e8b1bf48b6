package org.siglake.mapping.frame;

/** A frame's checksum fits, and yet it does not hold rows as Siglake encodes them. */
public final class MalformedFrameException extends RuntimeException {

  public MalformedFrameException(RuntimeException cause) {
    super("A WAL frame has a right checksum, but its rows cannot be read: " + cause, cause);
  }
}
