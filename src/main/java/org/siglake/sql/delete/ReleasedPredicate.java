package org.siglake.sql.delete;

import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.SelectBuilder.text;
import static org.siglake.sql.tree.Trees.call;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.sql.plan.search.FieldCalls;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;
import org.siglake.tokenizer.PlainText;
import org.siglake.tokenizer.Tokenizer;

/**
 * Tells whether the predicate of a delete task from release 0.1 still chooses the rows that it did
 * then, when a name was only a column or an attribute, and words were split by simpler rules.
 */
public final class ReleasedPredicate {
  /** Words, phrases, brackets, operators, and terms on fields whose values have no pattern. */
  private static final Pattern PIECE =
      Pattern.compile(
          "[\\s()]|-(?=[\\w(\"])|(?<field>\\w+):(?:[<>]=?)?(?:\\w[\\w.@:+-]*+|\"[^\"\\\\/]+\")\\*?(?![^\\s)])"
              + "|(?:[\\p{L}\\p{N}]++|\"[\\p{L}\\p{N} ]+\")\\*?(?![^\\s)])");

  private static final Pattern LOWER_CASE_OPERATOR = Pattern.compile("\\b(and|or|not)\\b");
  private static final Pattern NOT_PLAIN = Pattern.compile(PlainText.Expressions.NOT_PLAIN);

  /** A string that was a key after an arrow, or an offset whose minutes were dropped. */
  private static final Pattern READ_ANEW =
      Pattern.compile("(?i)'\\$[.\\[]|(?:UTC|GMT)[+-]\\d\\d?:?(?!00)[0-5]\\d");

  /** The rows for which a function of a column and a string is true. */
  private record Difference(String function, String column, String argument) {
    SqlNode condition() {
      SqlNode value = call(function, name(column), text(argument));
      // For an attribute, the rows where it is present and no object.
      return function.equals("attr_get")
          ? call(SqlStdOperatorTable.NOT, call("starts_with", value, text("{")))
          : value;
    }
  }

  private final DocMapping mapping;
  private final Set<Difference> differences = new LinkedHashSet<>();

  private ReleasedPredicate(DocMapping mapping) {
    this.mapping = mapping;
  }

  /**
   * The condition for the rows on which it may have come to mean something else, or nothing if that
   * could be any row.
   */
  public static Optional<Supplier<SqlNode>> rowsInDoubt(
      String text, SqlNode predicate, DocMapping mapping) {
    ReleasedPredicate reading = new ReleasedPredicate(mapping);
    return READ_ANEW.matcher(text).find() || Trees.contains(predicate, reading::hasChanged)
        ? Optional.empty()
        : Optional.of(reading::anyDifference);
  }

  private SqlNode anyDifference() {
    List<SqlNode> conditions = new ArrayList<>();
    conditions.add(SqlLiteral.createBoolean(false, SqlParserPos.ZERO));
    differences.forEach(difference -> conditions.add(difference.condition()));
    return Trees.or(conditions);
  }

  private boolean hasChanged(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return false;
    }
    return switch (Functions.name(call)) {
      case "search" -> hasChanged(Trees.stringArgument(call, 0));
      case "attr_get" ->
          FieldCalls.Lookup.of(call).filter(lookup -> leadsToAColumn(lookup.key())).isPresent();
      case "timezone" -> Trees.string(call.operand(0)).isEmpty();
      case "at_time_zone" -> Trees.string(call.operand(1)).isEmpty();
      case "date_trunc" -> call.operandCount() == 3;
      case "match_terms", "match_any", "match_phrase", "match_prefix" -> {
        mapping.fieldMappings().stream()
            .filter(field -> field.type() == FieldType.TEXT || field.type() == FieldType.JSON)
            .map(FieldMapping::name)
            .filter(name -> names(call, name))
            .forEach(this::doubtWords);
        if (names(call, DocMapping.ATTRIBUTES)) {
          doubtWords(DocMapping.ATTRIBUTES);
          differences.add(new Difference("contains", DocMapping.ATTRIBUTES, "\\u"));
        }
        yield NOT_PLAIN.matcher(Trees.stringArgument(call, 1)).find();
      }
      default -> false;
    };
  }

  private boolean hasChanged(String search) {
    Matcher piece = PIECE.matcher(search);
    for (int at = 0; at < search.length(); at = piece.end()) {
      if (!piece.region(at, search.length()).lookingAt()) {
        return true;
      }
      String field = piece.group("field");
      if (field == null) {
        mapping.defaultSearchFields().forEach(this::doubtWords);
      } else if (hasChanged(field, piece.group()) || LOWER_CASE_OPERATOR.matcher(search).find()) {
        return true;
      }
    }
    return NOT_PLAIN.matcher(search).find();
  }

  /** Only a column whose values were compared whole is compared in the same way now. */
  private boolean hasChanged(String name, String term) {
    Optional<FieldMapping> column = mapping.field(name);
    if (column.isEmpty() || name.equalsIgnoreCase("level")) {
      return true;
    }
    FieldMapping field = column.get();
    if (field.type() == FieldType.DATETIME && !term.matches("\\w+:(>=|<(?!=)|.*:).*")) {
      return true;
    }
    if (field.type() == FieldType.TEXT || field.type() == FieldType.JSON) {
      differences.add(new Difference("starts_with", name, "["));
      if (mapping.tokenizer(name) != Tokenizer.RAW || term.matches(".*\\d{4}-\\d\\d-\\d\\d.*")) {
        return true;
      }
    }
    if (!name.equals(mapping.timestampField())) {
      differences.add(new Difference("attr_get", DocMapping.ATTRIBUTES, name));
    }
    return field.path() != null;
  }

  private boolean leadsToAColumn(String key) {
    return mapping.mayLeadIntoColumn(key) || mapping.columnOf(key).isPresent();
  }

  private void doubtWords(String column) {
    differences.add(new Difference("regexp_like", column, PlainText.Expressions.NOT_PLAIN));
  }

  private static boolean names(SqlNode expression, String column) {
    return Trees.contains(expression, node -> Trees.isColumn(node, column));
  }
}
