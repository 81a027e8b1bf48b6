package org.siglake.datafile.accelerator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.datafile.column.DictionaryBuilder;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.model.Sorted;
import org.siglake.tokenizer.EscapeSequences;
import org.siglake.tokenizer.Tokenizer;

/**
 * The inverted index of a row group's text. A log repeats few messages with other numbers and ids,
 * so it lists each pattern once, and for each row which it has. That gives the very rows of a word
 * or a phrase, in about a byte a row.
 *
 * <p>A pattern is a line with a space before and after each token, and {@code #} in place of each
 * {@linkplain #isVariable variable} one. It ends with an escape character if the text is not
 * {@linkplain PlainText plain}. The first stands for the rows whose pattern there was no room for,
 * and is a space if there are such rows, or else empty. The compressed {@linkplain
 * ChecksummedBlocks pieces} are: the low byte of each row's pattern number, and then the high bytes
 * unless all are zero; the patterns; and for a column of stems, the patterns with each word cut to
 * its stem. An instance builds one, and is not thread-safe.
 */
public final class PatternIndex {
  public static final String KIND = "patterns.v1";
  public static final String VARIABLE = "#";
  public static final String NOT_PLAIN = "\033";
  public static final int UNLISTED = 0;

  private static final int LONGEST_WORD = 20;
  private static final int MAX_BYTES = 512 * 1024;
  private static final int LONGEST_PATTERN = 8 * 1024;
  private static final int ROWS_PIECE = 0;
  private static final int WORDS_PIECE = 1;
  private static final int STEMS_PIECE = 2;
  private static final Pattern WORD = Pattern.compile("[^ \n]+");

  private final DictionaryBuilder patterns = new DictionaryBuilder();
  private final ByteBuilder pattern = new ByteBuilder().append(' ');
  private final ByteBuilder lowBytes = new ByteBuilder();
  private final ByteBuilder highBytes = new ByteBuilder();
  private boolean hasUnlisted;

  /** The patterns, with a character for each byte, and where each ends. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Patterns(String text, int[] ends) implements Cacheable {
    @Override
    public int weight() {
      return 128 + text.length() + Integer.BYTES * ends.length;
    }

    public boolean hasUnlisted() {
      return text.startsWith(" ");
    }

    /** The numbers of those that contain a text. */
    public BitSet containing(String part) {
      String bytes = new String(part.getBytes(UTF_8), ISO_8859_1);
      BitSet found = new BitSet();
      for (int at = text.indexOf(bytes); at >= 0 && at < text.length(); ) {
        int number = Sorted.countBelow(i -> ends[i], ends.length, at);
        found.set(number);
        at = text.indexOf(bytes, ends[number] + 1);
      }
      return found;
    }
  }

  /** The number of each row's pattern. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Rows(byte[] numbers, int count) implements Cacheable {
    @Override
    public int weight() {
      return 128 + numbers.length;
    }

    public RoaringBitmap with(BitSet patterns) {
      boolean wide = numbers.length > count;
      byte[] wanted = new byte[wide ? Math.max(256, patterns.length() + 1) : 256];
      patterns.stream()
          .filter(number -> number < wanted.length)
          .forEach(number -> wanted[number] = 1);
      long[] words = new long[(count + Long.SIZE - 1) / Long.SIZE];
      for (int word = 0; word < words.length; word++) {
        words[word] = marks(wanted, word * Long.SIZE, wide);
      }
      return BitSetUtil.bitmapOf(words);
    }

    private long marks(byte[] wanted, int from, boolean wide) {
      long marks = 0;
      for (int row = Math.min(count, from + Long.SIZE) - 1; row >= from; row--) {
        int number = numbers[row] & 0xff;
        if (wide) {
          number = Math.min(number | (numbers[count + row] & 0xff) << Byte.SIZE, wanted.length - 1);
        }
        marks = marks << 1 | wanted[number];
      }
      return marks;
    }
  }

  PatternIndex() {
    patterns.of(new byte[] {'\n'}, 0, 1);
  }

  /**
   * Whether a token has a digit, is longer than words are, or may be a part of a hexadecimal id.
   */
  public static boolean isVariable(byte[] token, int length) {
    if (length > LONGEST_WORD) {
      return true;
    }
    for (int at = 0; at < length; at += Long.BYTES) {
      // Of the bytes of a token, only those of digits have neither of their two highest bits set.
      long word = Bytes.word(token, at);
      long marks = ~(word | word << 1) & Bytes.repeated(0x80);
      if (Bytes.firstMarked(marks) < Math.min(Long.BYTES, length - at)) {
        return true;
      }
    }
    int hexadecimal = 0;
    while (hexadecimal < length && token[hexadecimal] > 0 && token[hexadecimal] <= 'f') {
      hexadecimal++;
    }
    return hexadecimal == length && length >= 4 && length % 2 == 0;
  }

  /** Adds a word to the row at hand. */
  void addWord(byte[] word, int length) {
    int start = pattern.length();
    if (start <= LONGEST_PATTERN) {
      for (int at = 0; at < length; at += Long.BYTES) {
        pattern.appendLong(Bytes.word(word, at));
      }
      pattern.setLength(start + length).append(' ');
    }
  }

  void addVariable() {
    if (pattern.length() <= LONGEST_PATTERN) {
      pattern.append('#').append(' ');
    }
  }

  void markNotPlain() {
    pattern.append(EscapeSequences.ESCAPE);
  }

  /** Returns false if there is no room for the row's pattern. */
  boolean endRow() {
    int length = pattern.append('\n').length();
    int room = patterns.size() < Character.MAX_VALUE ? MAX_BYTES : 0;
    int number =
        length > LONGEST_PATTERN
            ? UNLISTED
            : Math.max(UNLISTED, patterns.lookUp(pattern.array(), 0, length, room));
    lowBytes.append(number);
    highBytes.append(number >>> Byte.SIZE);
    pattern.setLength(1);
    hasUnlisted |= number == UNLISTED;
    return number != UNLISTED;
  }

  Accelerator.Built build(Tokenizer tokenizer) {
    if (patterns.size() > 1 << Byte.SIZE) {
      lowBytes.append(highBytes);
    }
    String words =
        (hasUnlisted ? " " : "") + new String(patterns.bytes(), 0, patterns.totalBytes(), UTF_8);
    List<byte[]> pieces =
        Lists.newArrayList(
            Arrays.copyOf(lowBytes.array(), lowBytes.length()), words.getBytes(UTF_8));
    if (tokenizer == Tokenizer.STEM) {
      Map<String, String> stems = new HashMap<>();
      pieces.add(
          WORD.matcher(words)
              .replaceAll(word -> stems.computeIfAbsent(word.group(), Tokenizer::stem))
              .getBytes(UTF_8));
    }
    return new Accelerator.Built(KIND, pieces.stream().map(ChecksummedBlocks::compress).toList());
  }

  public static boolean hasStems(Accelerator index) {
    return index.pieces() > STEMS_PIECE;
  }

  /** With the words as a tokenizer makes them. */
  public static Patterns readPatterns(Accelerator index, Tokenizer tokenizer, RangeReader file)
      throws IOException {
    byte[] lines =
        ChecksummedBlocks.decompress(
            index.read(tokenizer == Tokenizer.STEM ? STEMS_PIECE : WORDS_PIECE, file));
    IntStream.Builder ends = IntStream.builder();
    for (int at = 0; at < lines.length; at++) {
      at = Bytes.indexOf(lines, at, lines.length, '\n');
      ends.add(at);
    }
    return new Patterns(new String(lines, ISO_8859_1), ends.build().toArray());
  }

  public static Rows readRows(Accelerator index, int rows, RangeReader file) throws IOException {
    byte[] numbers = ChecksummedBlocks.decompress(index.read(ROWS_PIECE, file));
    if (numbers.length != rows && numbers.length != 2 * rows) {
      throw new IOException("The patterns of a column do not fit its rows");
    }
    return new Rows(numbers, rows);
  }
}
