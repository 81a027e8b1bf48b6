package org.siglake.sql.duckdb;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.dialect.SqlBuffer;
import org.siglake.sql.duckdb.function.JavaFunctions;
import org.siglake.sql.duckdb.memory.MemoryFunctions;
import org.siglake.sql.duckdb.memory.Refusal;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.sql.syntax.SqlText;
import org.siglake.sql.tree.SqlErrors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Turns DuckDB's errors into ours: about the caller's text, and with nothing of our own SQL. */
final class EngineErrors {
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final int MAX_QUOTED_LENGTH = 300;

  private static final Set<String> CALLERS_FAULTS =
      Set.of(
          "Binder",
          "Conversion",
          "Decimal",
          "Divide by Zero",
          "Invalid Input",
          "Mismatch Type",
          "Not implemented",
          "Out of Range",
          "Parser",
          "Syntax");

  private static final Pattern LOCATION = Pattern.compile("\\[(\\d+),(\\d+)]");
  private static final Pattern ARGUMENT_TYPES =
      Pattern.compile(
          "(?s)(?:No function matches|Could not choose a best candidate)[^(]*(\\(.*?\\))['\"]\\..*");

  /** Advice that only DuckDB's own users can take, and lists of its candidates. */
  private static final Pattern ADVICE =
      Pattern.compile(
          "(?s)(?: in expression \\(| when casting from source column| Use TRY\\(| Use \"SET|(?<=[.!'\"])\n|\n\\s*Candidate|\n\n).*");

  private static final Map<String, String> TYPE_NAMES =
      Map.of(
          "VARCHAR", "text",
          "STRING_LITERAL", "text",
          "INTEGER_LITERAL", "integer",
          "INT16", "smallint",
          "INT32", "integer",
          "INT64", "bigint",
          "TIMESTAMP WITH TIME ZONE", "timestamp",
          "BLOB", "bytea");

  /** Also matches each quoted value, which is to stay as it is. */
  private static final Pattern TYPE_NAME =
      Pattern.compile(
          "'[^']*+'|\\b(?:BIGINT|INTEGER|DOUBLE|BOOLEAN|INTERVAL|DATE|"
              + String.join("|", TYPE_NAMES.keySet())
              + ")\\b");

  private EngineErrors() {}

  /**
   * The error to give the caller, or nothing if the fault is ours.
   *
   * @param privatePath the directory that a message for the caller must not name
   */
  static Optional<SiglakeException> translate(
      SQLException e, SqlBuffer sql, SqlText text, Path privatePath) {
    JsonNode error = parse(String.valueOf(e.getMessage()));
    String type = error.path("exception_type").asString("");
    String message = error.path("exception_message").asString("");
    if (type.equals("Out of Memory") && message.contains("max_temp_directory_size")) {
      return Optional.of(
          ErrorCode.OUT_OF_MEMORY.error(
              e,
              "The query ran out of memory and of room to spill. Narrow its time range, try again when"
                  + " the server is less busy, or raise --max-spill-bytes."));
    }
    Optional<SiglakeException> refusal = Refusal.find(message);
    if (refusal.isPresent()) {
      return refusal;
    }
    // A failure in one of our Java functions comes back as the text of its stack trace.
    boolean inJava =
        message.contains(JavaFunctions.class.getName())
            || message.contains(MemoryFunctions.class.getName());
    if (type.equals("Out of Memory") || (inJava && message.contains("OutOfMemoryError"))) {
      return Optional.of(EmbeddedEngine.outOfMemory(e));
    }
    if (message.equals("Cannot copy BoundSubqueryExpression")) {
      return Optional.of(
          SiglakeException.invalid(
              "A subquery stands where none is supported. Move it into FROM."));
    }
    // DuckDB counts a damaged file as invalid input too.
    boolean aboutFile =
        !type.equals("Conversion")
            && (message.contains(privatePath.toString()) || message.startsWith("Parquet file"));
    if (!CALLERS_FAULTS.contains(type) || inJava || aboutFile) {
      return Optional.empty();
    }
    Matcher location = LOCATION.matcher(error.path("location").asString(""));
    Optional<SqlParserPos> source =
        location.matches()
            ? sql.source(Integer.parseInt(location.group(1)), Integer.parseInt(location.group(2)))
            : Optional.empty();
    String problem = reword(message);
    return Optional.of(
        source
            .filter(place -> place.getLineNum() > 0)
            .map(place -> SqlErrors.at(place, problem + ", in " + shorten(text.quote(place)) + "."))
            .orElseGet(() -> SiglakeException.invalid(problem + ".")));
  }

  private static JsonNode parse(String message) {
    try {
      return JSON.readTree(message.substring(Math.max(0, message.indexOf("{\""))));
    } catch (JacksonException notJson) {
      return JSON.missingNode();
    }
  }

  private static String reword(String message) {
    Matcher arguments = ARGUMENT_TYPES.matcher(message);
    String problem =
        arguments.matches()
            ? "The argument types " + arguments.group(1) + " do not fit and need a cast"
            : ADVICE.matcher(message).replaceFirst("").strip().replaceFirst("[.!]$", "");
    return shorten(TYPE_NAME.matcher(problem).replaceAll(name -> ourName(name.group())));
  }

  private static String ourName(String type) {
    return type.startsWith("'")
        ? Matcher.quoteReplacement(type)
        : TYPE_NAMES.getOrDefault(type, type.toLowerCase(Locale.ROOT));
  }

  /** Keeps both ends, since the cause may follow a long value. */
  private static String shorten(String text) {
    if (text.codePointCount(0, text.length()) <= MAX_QUOTED_LENGTH) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH / 2))
        + "…"
        + text.substring(text.offsetByCodePoints(text.length(), -MAX_QUOTED_LENGTH / 2));
  }
}
