package org.siglake.datafile.accelerator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.Bytes;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.column.DictionaryBuilder;
import org.siglake.tokenizer.TokenScanner;
import org.siglake.tokenizer.Tokenizer;

/**
 * Builds the accelerators for the tokens of one column of one row group. With a {@link
 * PatternIndex}, the {@link TokenFilter} and the trigrams hold only what that leaves out. They also
 * hold the {@linkplain TokenScanner#literalTokens literal tokens} of a text that is not plain. Not
 * thread-safe.
 */
final class TextIndexer implements TokenScanner.Sink {
  /** No longer token is looked up, and no longer one has a stem that is. */
  private static final int LONGEST_TOKEN = 2 * Accelerator.LONGEST_LOOKUP;

  private static final int RECENT_BITS = 10;

  private final TokenScanner scanner;
  private final Tokenizer tokenizer;
  private final @Nullable PatternIndex patterns;
  private final TokenFilter filter;
  private final TrigramFilter trigrams = new TrigramFilter();
  private final TokenScanner.Sink everyToken = this::addToFilters;
  private int rows;

  /**
   * Some short tokens that the block at hand has had, each as a word. Keys and dates come in every
   * row. Unlike the filter's hashes these are exact, so a repeat can skip the trigrams too.
   */
  private final long[] recent = new long[1 << RECENT_BITS];

  TextIndexer(
      TokenScanner scanner, Tokenizer tokenizer, @Nullable PatternIndex patterns, long maxBytes) {
    this.scanner = scanner;
    this.tokenizer = tokenizer;
    this.patterns = patterns;
    this.filter = new TokenFilter(maxBytes);
  }

  void addText(ColumnValues texts) {
    for (int row = 0; row < texts.size(); row++) {
      scanner.scan(texts.bytes(), texts.start(row), texts.end(row), this);
      if (patterns != null && !patterns.endRow()) {
        scanner.scan(texts.bytes(), texts.start(row), texts.end(row), everyToken);
      }
      endRow();
    }
  }

  /** A stream's tokens count for every block, so that they are stored once. */
  void addAttributes(Streams.Split attributes, Streams streams) {
    ColumnValues own = attributes.own();
    for (int row = 0; row < own.size(); row++) {
      scanner.scanJson(own.bytes(), own.start(row), own.end(row), this);
      endRow();
    }
    DictionaryBuilder shared = streams.attributes();
    for (int stream = attributes.firstNew(); stream < shared.size(); stream++) {
      scanner.scanJson(
          shared.bytes(), shared.start(stream), shared.end(stream), new SharedTokens());
    }
  }

  /** Passes over rows, whose texts must go to {@link #addToEveryBlock} before the end. */
  void skip(int count) {
    for (int row = 0; row < count; row++) {
      endRow();
    }
  }

  /** Takes the first so many texts. */
  void addToEveryBlock(ColumnValues texts, int count) {
    for (int row = 0; row < count; row++) {
      scanner.scan(texts.bytes(), texts.start(row), texts.end(row), new SharedTokens());
    }
  }

  private final class SharedTokens implements TokenScanner.Sink {
    @Override
    public void token(byte[] bytes, int length) {
      trigrams.add(bytes, length);
      filter.addToEveryBlock(bytes, length);
    }

    @Override
    public Optional<TokenScanner.Sink> forLiteralTokens() {
      return Optional.of(this);
    }
  }

  @Override
  public void token(byte[] bytes, int length) {
    if (patterns != null) {
      if (!PatternIndex.isVariable(bytes, length)) {
        patterns.addWord(bytes, length);
        return;
      }
      patterns.addVariable();
    }
    addToFilters(bytes, length);
  }

  @Override
  public Optional<TokenScanner.Sink> forLiteralTokens() {
    if (patterns != null) {
      patterns.markNotPlain();
    }
    return Optional.of(everyToken);
  }

  long heldBytes() {
    return filter.heldBytes();
  }

  List<Accelerator.Built> build() {
    if (rows % TokenFilter.BLOCK_ROWS != 0) {
      filter.endBlock();
    }
    List<Accelerator.Built> built = new ArrayList<>();
    filter
        .build(patterns == null ? TokenFilter.KIND : TokenFilter.VARIABLES_KIND)
        .ifPresent(built::add);
    built.add(trigrams.build(patterns == null ? TrigramFilter.KIND : TrigramFilter.VARIABLES_KIND));
    if (patterns != null) {
      built.add(patterns.build(tokenizer));
    }
    return built;
  }

  private boolean isRepeat(byte[] token, int length) {
    if (length > Long.BYTES) {
      return false;
    }
    // No token has a zero byte.
    long word = Bytes.word(token, 0) << (Long.SIZE - Byte.SIZE * length);
    int slot = (int) ((((word >>> 29) ^ word) * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - RECENT_BITS));
    boolean known = recent[slot] == word;
    recent[slot] = word;
    return known;
  }

  private void addToFilters(byte[] token, int length) {
    if (isRepeat(token, length)) {
      return;
    }
    trigrams.add(token, length);
    if (length <= LONGEST_TOKEN) {
      filter.add(token, length);
      if (tokenizer == Tokenizer.STEM) {
        addStem(token, length);
      }
    }
  }

  private void addStem(byte[] token, int length) {
    // No rule of the stemmer applies to a token that ends in a digit.
    if (token[length - 1] < '0' || token[length - 1] > '9') {
      byte[] stem = Tokenizer.stem(new String(token, 0, length, UTF_8)).getBytes(UTF_8);
      filter.add(stem, stem.length);
    }
  }

  private void endRow() {
    if (++rows % TokenFilter.BLOCK_ROWS == 0) {
      filter.endBlock();
      Arrays.fill(recent, 0);
    }
  }
}
