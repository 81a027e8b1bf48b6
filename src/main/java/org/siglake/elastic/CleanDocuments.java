package org.siglake.elastic;

import com.google.common.base.Utf8;
import java.util.HexFormat;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.json.RepeatedObjects;
import org.siglake.mapping.frame.DocumentEncoder;

/**
 * Recognises, in one quick pass, the documents that need no repair and are within every limit, as
 * nearly all are. It says nothing of the others: {@link BulkJson} judges those, and names the
 * fault. Not thread-safe.
 *
 * <p>With Jackson alone, the benchmark's load takes 13% more CPU.
 */
final class CleanDocuments {
  private static final int DOUBTFUL = -1;
  private static final int USUAL_DEPTH = 32;

  /**
   * No key takes fewer bytes than {@code "":0,} does, so a shorter document cannot have too many.
   */
  private static final int USUAL_BYTES = 5 * DocumentEncoder.MAX_KEYS;

  private final int maxDepth;

  /** Each with whether it is sure to be ASCII. */
  private final RepeatedObjects<Boolean> objects = new RepeatedObjects<>();

  private byte[] json = new byte[0];
  private int end;
  private boolean ascii;

  CleanDocuments(int maxDepth) {
    this.maxDepth = Math.min(maxDepth, USUAL_DEPTH);
  }

  boolean isClean(ByteBuilder document) {
    json = document.array();
    end = document.length();
    ascii = true;
    return end < USUAL_BYTES
        && peek(0) == '{'
        && container(0, 1) == end
        && (ascii || Utf8.isWellFormed(json, 0, end));
  }

  // Each of these takes where something starts, and returns the position just past it, or DOUBTFUL.

  private int container(int start, int depth) {
    boolean object = json[start] == '{';
    int closer = object ? '}' : ']';
    if (depth > maxDepth) {
      return DOUBTFUL;
    }
    int at = space(start + 1);
    boolean more = peek(at) != closer;
    while (more) {
      at = space(value(object ? key(at) : at, depth));
      more = peek(at) == ',';
      at = more ? space(at + 1) : at;
    }
    return peek(at) == closer ? at + 1 : DOUBTFUL;
  }

  /** A member of the document itself, such as a pod's metadata. */
  private int outerObject(int start) {
    RepeatedObjects.Known<Boolean> known = objects.find(json, start, end);
    if (known != null) {
      ascii &= known.learnt();
      return start + known.bytes().length;
    }
    int stop = container(start, 2);
    if (stop != DOUBTFUL) {
      objects.offer(json, start, stop, () -> ascii);
    }
    return stop;
  }

  private int key(int start) {
    int colon = peek(start) == '"' ? space(string(start)) : DOUBTFUL;
    return peek(colon) == ':' ? space(colon + 1) : DOUBTFUL;
  }

  private int value(int start, int depth) {
    return switch (peek(start)) {
      case '"' -> string(start);
      case '{' -> depth == 1 ? outerObject(start) : container(start, depth + 1);
      case '[' -> container(start, depth + 1);
      case 't' -> word(start, "true");
      case 'f' -> word(start, "false");
      case 'n' -> word(start, "null");
      default -> number(start);
    };
  }

  private int string(int start) {
    int at = start + 1;
    while (at > 0 && at < end) {
      long word = Bytes.word(json, at);
      long marks =
          Bytes.markEqual(word, '"') | Bytes.markEqual(word, '\\') | Bytes.markUnprintable(word);
      at += Bytes.firstMarked(marks);
      if (marks != 0) {
        int next = peek(at);
        if (next == '"') {
          return at + 1;
        }
        at = next == '\\' ? escape(at) : wideCharacters(at);
      }
    }
    return DOUBTFUL;
  }

  private int escape(int start) {
    if (peek(start + 1) != 'u') {
      return "\"\\/bfnrt".indexOf(peek(start + 1)) < 0 ? DOUBTFUL : start + 2;
    }
    int unit = 0;
    for (int at = start + 2; at < start + 6; at++) {
      if (!HexFormat.isHexDigit(peek(at))) {
        return DOUBTFUL;
      }
      unit = unit << 4 | HexFormat.fromHexDigit(peek(at));
    }
    return Character.isSurrogate((char) unit) ? DOUBTFUL : start + 6;
  }

  private int wideCharacters(int start) {
    ascii = false;
    int at = start;
    while (peek(at) < 0) {
      at++;
    }
    return at == start ? DOUBTFUL : at;
  }

  private int number(int start) {
    int at = peek(start) == '-' ? start + 1 : start;
    at = peek(at) == '0' ? at + 1 : digits(at);
    if (peek(at) == '.') {
      at = digits(at + 1);
    }
    if (peek(at) == 'e' || peek(at) == 'E') {
      at = digits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
    }
    return at;
  }

  private int digits(int start) {
    int at = start;
    while (peek(at) >= '0' && peek(at) <= '9') {
      at++;
    }
    return at == start ? DOUBTFUL : at;
  }

  private int word(int start, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (peek(start + i) != word.charAt(i)) {
        return DOUBTFUL;
      }
    }
    return start + word.length();
  }

  private int space(int start) {
    int at = start;
    while (peek(at) == ' ') {
      at++;
    }
    return at;
  }

  /** Zero, which nothing accepts, past the end and after a doubt. */
  private int peek(int at) {
    return at >= 0 && at < end ? json[at] : 0;
  }
}
