package org.siglake.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;

/** Decodes UTF-8 with U+FFFD for bad bytes, and remembers that there were any. Not thread-safe. */
final class MendingDecoder extends CharsetDecoder {
  private static final int REPLACEMENT = 0xfffd;

  private final CharsetDecoder strict = UTF_8.newDecoder();
  private boolean hasMended;

  MendingDecoder() {
    super(UTF_8, 1, 1);
    onMalformedInput(CodingErrorAction.REPLACE);
  }

  /** Whether a character may stand for bad bytes. */
  boolean mayBeMended(int codePoint) {
    return hasMended && codePoint == REPLACEMENT;
  }

  @Override
  protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
    CoderResult result = strict.decode(in, out, false);
    hasMended |= result.isError();
    return result;
  }
}
