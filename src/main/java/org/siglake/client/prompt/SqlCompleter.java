package org.siglake.client.prompt;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.siglake.client.SqlClient;
import org.siglake.mapping.IndexId;

/** Completes keywords, functions, tables and columns. Not thread-safe. */
final class SqlCompleter implements Completer {
  private static final Pattern BEFORE_TABLE =
      Pattern.compile("(?i)(\\b(from|join|describe)|\\\\d)\\s+$");
  private static final Pattern TABLE = Pattern.compile("(?i)\\b(?:from|join)\\s+(\"[^\"]+\"|\\w+)");

  private final SqlClient client;
  private final Map<String, List<String>> namesByQuery = new HashMap<>();

  SqlCompleter(SqlClient client) {
    this.client = client;
  }

  /** Tables come and go, so names are kept only while one statement is typed. */
  void forgetNames() {
    namesByQuery.clear();
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    TypedLine typed = (TypedLine) line;
    String word = typed.word();
    // Left to itself, JLine would also offer whatever holds the word or is spelled like it.
    offers(typed)
        .filter(offer -> offer.regionMatches(true, 0, word, 0, word.length()))
        .distinct()
        .map(offer -> new Candidate(offer, offer, null, null, null, null, !offer.endsWith("(")))
        .forEach(candidates::add);
  }

  private Stream<String> offers(TypedLine typed) {
    if (typed.word().startsWith("\\")) {
      return Vocabulary.COMMANDS.stream();
    }
    if (BEFORE_TABLE.matcher(typed.before()).find()) {
      return names("SHOW TABLES");
    }
    if (typed.isQuoted() || typed.before().endsWith(".")) {
      return columns(typed.line());
    }
    return Stream.of(
            columns(typed.line()),
            Vocabulary.KEYWORDS.stream(),
            Vocabulary.FUNCTIONS.stream().map(name -> name + "("))
        .flatMap(words -> words);
  }

  /** Those of the tables that the text names, and until it names one, those of {@code events}. */
  private Stream<String> columns(String text) {
    List<String> tables = TABLE.matcher(text).results().map(match -> match.group(1)).toList();
    return (tables.isEmpty() ? Stream.of(IndexId.EVENTS.value()) : tables.stream())
        .flatMap(table -> names(SqlSession.describe(table)));
  }

  private Stream<String> names(String query) {
    return namesByQuery.computeIfAbsent(query, client::names).stream();
  }
}
