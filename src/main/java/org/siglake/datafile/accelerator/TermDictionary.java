package org.siglake.datafile.accelerator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.Optional;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IntsRefBuilder;
import org.siglake.datafile.parquet.ColumnValues;
import org.siglake.datafile.parquet.DictionaryBuilder;
import org.siglake.tokenizer.TokenScanner;
import org.siglake.tokenizer.Tokenizer;

/**
 * The different tokens of one column of one row group, and where each occurs. A term is known by
 * its number, from 0. A {@linkplain TokenScanner#literalTokens literal token} that is no token has
 * blocks and trigrams, but no rows. Not thread-safe.
 */
public final class TermDictionary implements TokenScanner.Sink {
  /** A longer token is not looked up. Even its stem may then come from one that was left out. */
  public static final int LONGEST_LOOKUP = 64;

  /** A term of each row whose literal tokens may not be its tokens. No token is spelt so. */
  public static final BytesRef NOT_PLAIN = new BytesRef("\033");

  private static final int LONGEST_TERM = 2 * LONGEST_LOOKUP;

  // Past these a column gets no accelerator for its text, which bounds the memory for one.
  private static final int MAX_TERMS = 600_000;
  private static final int MAX_OCCURRENCES = 4_000_000;

  /** What the tables take for a term, besides its text. */
  private static final int BYTES_PER_TERM = 32;

  private static final int USUAL_TERMS_IN_A_ROW = 12;

  private final int rows;
  private final boolean stemmed;
  private final boolean keepsRows;
  private final long maxBytes;
  private final DictionaryBuilder table = new DictionaryBuilder();
  private final BytesRef probe = new BytesRef();
  private final TrigramFilter trigrams = new TrigramFilter();

  /** The terms of each row in turn, each once; and where each row's terms end. */
  private final IntsRefBuilder occurrences = new IntsRefBuilder();

  private final int[] rowEnds;
  private short[] blocks = new short[0];
  private int[] stems = new int[0];
  private int[] lastRows = new int[0];
  private int row;
  private short block;

  /** Splits the bytes between two offsets. */
  interface Splitter {
    void split(byte[] text, int start, int end, TokenScanner.Sink sink);
  }

  TermDictionary(int rows, Tokenizer tokenizer, boolean keepsRows, long maxBytes) {
    this.maxBytes = maxBytes;
    this.rows = rows;
    this.stemmed = tokenizer == Tokenizer.STEM;
    this.keepsRows = keepsRows;
    this.rowEnds = new int[rows];
    occurrences.grow(keepsRows ? USUAL_TERMS_IN_A_ROW * rows : 0);
  }

  static long hash(BytesRef term) {
    return Hashing.farmHashFingerprint64().hashBytes(term.bytes, term.offset, term.length).asLong();
  }

  /** Returns false if there are too many. */
  boolean addAll(ColumnValues values, Splitter splitter) {
    int blockRows = TokenBloom.blockRows(rows);
    for (row = 0; row < rows && !isFull(); row++) {
      block = (short) (1 << (row / blockRows));
      splitter.split(values.bytes(), values.start(row), values.end(row), this);
      rowEnds[row] = occurrences.length();
    }
    return !isFull();
  }

  @Override
  public void token(byte[] bytes, int length) {
    if (length > LONGEST_TERM || isFull()) {
      trigrams.add(bytes, length);
      return;
    }
    int term = number(bytes, length);
    if (stems[term] == 0) {
      trigrams.add(bytes, length);
      int stem = stemmed ? stemOf(bytes, length) : term;
      stems[term] = stem + 1;
    }
    int stem = stems[term] - 1;
    blocks[term] |= block;
    blocks[stem] |= block;
    if (keepsRows && lastRows[stem] != row + 1) {
      lastRows[stem] = row + 1;
      occurrences.append(stem);
    }
  }

  @Override
  public Optional<TokenScanner.Sink> forLiteralTokens() {
    token(NOT_PLAIN.bytes, NOT_PLAIN.length);
    return Optional.of(this::addLiteral);
  }

  private void addLiteral(byte[] bytes, int length) {
    trigrams.add(bytes, length);
    if (length <= LONGEST_TERM && !isFull()) {
      int term = number(bytes, length);
      blocks[term] |= block;
    }
  }

  int size() {
    return table.size();
  }

  int rows() {
    return rows;
  }

  /** Valid until the next call. */
  BytesRef text(int term) {
    probe.bytes = table.bytes();
    probe.offset = table.start(term);
    probe.length = table.end(term) - probe.offset;
    return probe;
  }

  /** A bit for each block of the {@link TokenBloom} that has the term. */
  short blocks(int term) {
    return blocks[term];
  }

  TrigramFilter trigrams() {
    return trigrams;
  }

  /** The rows of each term, in order: those of a term lie between its start and the next one's. */
  @SuppressWarnings("ArrayRecordComponent")
  record Postings(int[] starts, int[] rows) {}

  Postings postings() {
    int[] starts = new int[size() + 1];
    int[] terms = occurrences.ints();
    for (int i = 0; i < occurrences.length(); i++) {
      starts[terms[i] + 1]++;
    }
    for (int term = 0; term < size(); term++) {
      starts[term + 1] += starts[term];
    }
    int[] next = starts.clone();
    int[] sorted = new int[occurrences.length()];
    int at = 0;
    for (int inRow = 0; inRow < rows; inRow++) {
      while (at < rowEnds[inRow]) {
        sorted[next[terms[at++]]++] = inRow;
      }
    }
    return new Postings(starts, sorted);
  }

  private boolean isFull() {
    return table.size() > MAX_TERMS
        || occurrences.length() > MAX_OCCURRENCES
        || table.totalBytes() + (long) BYTES_PER_TERM * table.size() > maxBytes;
  }

  private int stemOf(byte[] token, int length) {
    byte[] stem = Tokenizer.stem(new String(token, 0, length, UTF_8)).getBytes(UTF_8);
    return number(stem, stem.length);
  }

  private int number(byte[] bytes, int length) {
    int term = table.of(bytes, 0, length);
    if (term == blocks.length) {
      int capacity = Math.max(1024, 2 * term);
      blocks = Arrays.copyOf(blocks, capacity);
      stems = Arrays.copyOf(stems, capacity);
      lastRows = Arrays.copyOf(lastRows, capacity);
    }
    return term;
  }
}
