package org.siglake.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Searches arrays of bytes a word at a time. A word is eight bytes, the first in its lowest bits.
 */
public final class Bytes {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOWEST_BITS = 0x0101010101010101L;
  private static final long HIGHEST_BITS = 0x8080808080808080L;

  private Bytes() {}

  /** The word at a position, with zeros for what lies past the end of the array. */
  public static long word(byte[] bytes, int at) {
    return at <= bytes.length - Long.BYTES ? (long) WORDS.get(bytes, at) : lastWord(bytes, at);
  }

  /** There must be room for all eight bytes. */
  public static void putWord(byte[] bytes, int at, long word) {
    WORDS.set(bytes, at, word);
  }

  /** The first position of a value between two others, or else the second of those. */
  public static int indexOf(byte[] bytes, int from, int to, char value) {
    for (int at = from; at < to; at += Long.BYTES) {
      long marks = markEqual(word(bytes, at), value);
      if (marks != 0) {
        return Math.min(to, at + firstMarked(marks));
      }
    }
    return to;
  }

  /** The same, for a run of bytes that is not empty. */
  public static int indexOf(byte[] bytes, int from, int to, byte[] part) {
    int last = part.length - 1;
    long firsts = repeated(part[0]);
    long lasts = repeated(part[last]);
    int at = from;
    while (at + last < to) {
      long marks = markZero((word(bytes, at) ^ firsts) | (word(bytes, at + last) ^ lasts));
      at += firstMarked(marks);
      if (marks != 0) {
        if (at + last < to && Arrays.equals(bytes, at, at + part.length, part, 0, part.length)) {
          return at;
        }
        at++;
      }
    }
    return to;
  }

  /**
   * Whether a short run of bytes, such as a key, stands at a position. There must be room for it.
   */
  public static boolean isAt(byte[] part, byte[] bytes, int at) {
    if (part.length < Long.BYTES) {
      int same = 0;
      while (same < part.length && part[same] == bytes[at + same]) {
        same++;
      }
      return same == part.length;
    }
    int last = part.length - Long.BYTES;
    long differences = word(part, last) ^ word(bytes, at + last);
    for (int i = 0; i < last; i += Long.BYTES) {
      differences |= word(part, i) ^ word(bytes, at + i);
    }
    return differences == 0;
  }

  public static long repeated(int value) {
    return (value & 0xff) * LOWEST_BITS;
  }

  /**
   * Sets the highest bit of each byte that has a value. After the first such byte, others may be
   * marked too.
   */
  public static long markEqual(long word, int value) {
    return markZero(word ^ repeated(value));
  }

  /** As {@link #markEqual}, for zero. */
  public static long markZero(long word) {
    return (word - LOWEST_BITS) & ~word & HIGHEST_BITS;
  }

  /** As {@link #markEqual}, for control characters and for what is not ASCII. */
  public static long markUnprintable(long word) {
    return ((word - repeated(' ')) | word) & HIGHEST_BITS;
  }

  /** Sets the highest bit of each byte that is no ASCII letter or digit, and of no other. */
  public static long markNotAlphanumeric(long word) {
    long ascii = word & ~HIGHEST_BITS;
    long found = markBetween(ascii | repeated(' '), 'a', 'z') | markBetween(ascii, '0', '9');
    return (~found | word) & HIGHEST_BITS;
  }

  private static long markBetween(long ascii, char first, char last) {
    return (ascii + repeated(0x80 - first)) & ~(ascii + repeated(0x7f - last));
  }

  /** The number of the first marked byte, from 0. */
  public static int firstMarked(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }

  private static long lastWord(byte[] bytes, int at) {
    long word = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xff);
    }
    return word;
  }
}
