package org.siglake.tokenizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.json.JsonText;

/**
 * Splits UTF-8 text as {@link Tokenizer#DEFAULT} does, without a string for each token. Not
 * thread-safe.
 */
public final class TokenScanner {
  /** Below this, no version of Unicode differs on what is a letter, or on its lower case. */
  private static final int FIRST_UNSETTLED = 0x180;

  private static final int HUGE_TEXT_BYTES = 1024 * 1024;

  private enum Until {
    DOUBT,
    END
  }

  private final ByteBuilder unescaped = new ByteBuilder();
  private final ByteBuilder decoded = new ByteBuilder();
  private final ByteBuilder visible = new ByteBuilder();
  private byte[] token = new byte[256];
  private boolean dependsOnUnicodeVersion;

  /** Takes a token, which lies at the start of an array that is then used again. */
  public interface Sink {
    void token(byte[] bytes, int length);

    /** Asked for each text that may not be {@linkplain PlainText plain}: who wants those tokens? */
    default Optional<Sink> forLiteralTokens() {
      return Optional.empty();
    }
  }

  /**
   * The runs of letters and digits as they are stored, in lower case, with each Chinese, Japanese
   * or Korean character by itself. Unlike a token, such a run is the same in any part of a text
   * that has both its ends, so it can tell where {@code LIKE} need not look.
   */
  public static List<String> literalTokens(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    List<String> tokens = new ArrayList<>();
    new TokenScanner()
        .scanLiterally(
            bytes,
            0,
            bytes.length,
            (run, length) -> tokens.add(new String(run, 0, length, UTF_8)),
            Until.END);
    return tokens;
  }

  /** The text must be well-formed. */
  public void scan(byte[] text, int start, int end, Sink sink) {
    int rest =
        JsonText.isEscapedObject(text, start, end)
            ? start
            : scanLiterally(text, start, end, sink, Until.DOUBT);
    if (rest < end) {
      scanDoubtful(text, rest, end, sink);
    }
  }

  /** It starts at a token or is the whole text, and what came before was plain. */
  private void scanDoubtful(byte[] text, int start, int end, Sink sink) {
    if (PlainText.isPlain(text, start, end)) {
      scanLiterally(text, start, end, sink, Until.END);
      return;
    }
    if (JsonText.isEscapedObject(text, start, end)) {
      JsonText.unescape(text, start, end, decoded.clear());
      EscapeSequences.strip(decoded.array(), 0, decoded.length(), visible.clear());
    } else {
      EscapeSequences.strip(text, start, end, visible.clear());
    }
    if (PlainText.isPlain(visible.array(), 0, visible.length())) {
      scanLiterally(visible.array(), 0, visible.length(), sink, Until.END);
    } else {
      dependsOnUnicodeVersion = true;
      for (String next : Tokenizer.DEFAULT.tokens(new String(text, start, end - start, UTF_8))) {
        byte[] bytes = next.getBytes(UTF_8);
        sink.token(bytes, bytes.length);
      }
    }
    sink.forLiteralTokens().ifPresent(other -> scanLiterally(text, start, end, other, Until.END));
  }

  /** Returns where the tokens start that it has left. */
  private int scanLiterally(byte[] text, int start, int end, Sink sink, Until until) {
    makeRoom(text, start, end);
    int length = 0;
    int at = start;
    while (at < end) {
      long word = Bytes.word(text, at);
      int run = Math.min(end - at, Bytes.firstMarked(Bytes.markNotAlphanumeric(word)));
      // Digits have the bit of lower case already.
      Bytes.putWord(token, length, word | Bytes.repeated(' '));
      length += run;
      at += run;
      if (run == Long.BYTES || at == end) {
        continue;
      }
      byte next = text[at];
      if (until == Until.DOUBT && (next < 0 || next == '\\' || next == EscapeSequences.ESCAPE)) {
        return at - length;
      } else if (next < 0) {
        int width = PlainText.width(next);
        length = takeWide(PlainText.codePoint(text, at, width), length, sink);
        at += width - 1;
      } else if (length > 0) {
        sink.token(token, length);
        length = 0;
      }
      at++;
    }
    if (length > 0) {
      sink.token(token, length);
    }
    return end;
  }

  /** For the longest token. A huge text is looked through, so that it takes no huge array. */
  private void makeRoom(byte[] text, int start, int end) {
    int longest = end - start < HUGE_TEXT_BYTES ? end - start : longestRun(text, start, end);
    // Lower case makes no character longer by more than half.
    int room = longest + longest / 2 + Long.BYTES;
    if (token.length < room) {
      token = new byte[room];
    }
  }

  private static int longestRun(byte[] text, int start, int end) {
    int longest = 0;
    for (int at = start, run = 0; at < end; at++) {
      run = text[at] < 0 || Character.isLetterOrDigit(text[at]) ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    return longest;
  }

  /** The tokens of JSON as it is written, and those of its strings as they read. */
  public void scanJson(byte[] json, int start, int end, Sink sink) {
    scan(json, start, end, sink);
    if (Bytes.indexOf(json, start, end, '\\') < end) {
      JsonText.unescape(json, start, end, unescaped.clear());
      scan(unescaped.array(), 0, unescaped.length(), sink);
    }
  }

  /** Whether another version of Java might split some of the text so far in another way. */
  public boolean dependsOnUnicodeVersion() {
    return dependsOnUnicodeVersion;
  }

  /** Returns the length of the token that is under way after this character. */
  private int takeWide(int codePoint, int length, Sink sink) {
    dependsOnUnicodeVersion |= codePoint >= FIRST_UNSETTLED;
    CharacterKind kind = CharacterKind.literal(codePoint);
    if (kind == CharacterKind.LETTER_OR_DIGIT) {
      return put(Tokenizer.lowerCase(codePoint), length);
    }
    if (length > 0) {
      sink.token(token, length);
    }
    if (kind == CharacterKind.UNSPACED) {
      sink.token(token, put(codePoint, 0));
    }
    return 0;
  }

  private int put(int codePoint, int at) {
    byte[] encoded = Character.toString(codePoint).getBytes(UTF_8);
    System.arraycopy(encoded, 0, token, at, encoded.length);
    return at + encoded.length;
  }
}
