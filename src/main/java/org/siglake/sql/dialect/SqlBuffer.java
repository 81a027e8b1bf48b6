package org.siglake.sql.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.SqlErrors;

/** An engine's SQL as it is written, with a map from each part of it back to the caller's text. */
public final class SqlBuffer {
  /** Some functions repeat an argument, so nesting them doubles the text at each level. */
  private static final int MAX_REPEATS = 10_000;

  private static final int MAX_LENGTH = 16 << 20;

  private record Span(int start, int end, SqlParserPos source) {}

  private final StringBuilder sql = new StringBuilder();
  private final IdentityHashMap<SqlNode, Integer> repeats = new IdentityHashMap<>();
  private final List<Span> spans = new ArrayList<>();

  public SqlBuffer append(String text) {
    if (sql.length() + text.length() > MAX_LENGTH) {
      throw SqlErrors.tooComplex();
    }
    sql.append(text);
    return this;
  }

  <T> void commaSeparated(List<T> items, Consumer<T> writer) {
    for (int i = 0; i < items.size(); i++) {
      append(i == 0 ? "" : ", ");
      writer.accept(items.get(i));
    }
  }

  /** Notes that whatever the writer appends stands for a node. */
  void standingFor(SqlNode node, Runnable writer) {
    if (repeats.merge(node, 1, Integer::sum) > MAX_REPEATS) {
      throw SqlErrors.tooComplex();
    }
    int start = sql.length();
    writer.run();
    if (node.getParserPosition().getLineNum() > 0) {
      spans.add(new Span(start, sql.length(), node.getParserPosition()));
    }
  }

  /** The place of the smallest node that covers a range of the SQL's UTF-8 bytes. */
  public Optional<SqlParserPos> source(int byteOffset, int byteLength) {
    byte[] bytes = sql.toString().getBytes(UTF_8);
    int start = new String(bytes, 0, Math.min(byteOffset, bytes.length), UTF_8).length();
    int end = new String(bytes, 0, Math.min(byteOffset + byteLength, bytes.length), UTF_8).length();
    // A span is added when it ends, so an inner one comes before those around it.
    return spans.stream()
        .filter(span -> span.start() <= start && end <= span.end())
        .map(Span::source)
        .findFirst();
  }

  @Override
  public String toString() {
    return sql.toString();
  }
}
