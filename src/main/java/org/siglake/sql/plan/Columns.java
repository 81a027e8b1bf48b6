package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.Promotion;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.search.DetectedLevel;
import org.siglake.sql.plan.search.StatementFields;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.ValueType;
import org.siglake.tokenizer.Tokenizer;

/** The columns that one SELECT can see, each traced through subqueries to the table it is from. */
public final class Columns {
  /**
   * One column in scope.
   *
   * @param origin null if a subquery computes the column; of a union, that of its first branch
   * @param sources the stored columns whose values it has, in any branch
   */
  public record Column(
      String table, String name, ValueType type, @Nullable Origin origin, List<Origin> sources) {
    public SqlIdentifier reference(SqlParserPos position) {
      return new SqlIdentifier(List.of(table, name), position);
    }

    public Tokenizer tokenizer() {
      return origin == null ? Tokenizer.DEFAULT : origin.tokenizer();
    }

    /** Those of its tables, of which a computed column has none. */
    public Stream<DocMapping> mappings() {
      return origin == null ? Stream.empty() : origin.mappings();
    }

    /** Whether it is a table's {@code attributes}, under whatever name. */
    public boolean isStoredAttributes() {
      return origin != null && origin.name().equals(DocMapping.ATTRIBUTES);
    }

    /** Whether a key fills some column in one of its tables. */
    public boolean hasTableWithColumnFor(String key) {
      return mappings().anyMatch(mapping -> mapping.columnOf(key).isPresent());
    }

    /** Whether it has come without being asked for, and so must take no name from a query. */
    boolean yields() {
      return promotion().isPresent()
          || (origin != null
              && origin.name().equalsIgnoreCase(name)
              && origin.relation().schema().findField(origin.name()) == null);
    }

    /** The promotion that has made it, under this very name. */
    public Optional<Promotion> promotion() {
      return origin == null || !origin.name().equalsIgnoreCase(name)
          ? Optional.empty()
          : origin.relation().promotion(name);
    }
  }

  /** A stored column. */
  public record Origin(Relation relation, String name) {
    Tokenizer tokenizer() {
      return relation.tokenizer(name);
    }

    /** Whether a mapping has it, unlike the columns that Siglake adds. */
    public boolean isDeclared() {
      return mappings().anyMatch(mapping -> mapping.field(name).isPresent());
    }

    public boolean isRequired() {
      return mappings()
          .allMatch(mapping -> mapping.field(name).filter(FieldMapping::required).isPresent());
    }

    /** What it holds in place of a value that was not sent. */
    public Optional<String> filler() {
      return mappings().flatMap(mapping -> mapping.filler(name).stream()).findFirst();
    }

    public Stream<DocMapping> mappings() {
      return relation.members().stream().map(TableView::mapping).distinct();
    }
  }

  private final Validator validator;
  private final SqlSelect select;
  private final SelectScope scope;
  private @Nullable List<Column> all;

  public Columns(Validator validator, SqlSelect select) {
    this.validator = validator;
    this.select = select;
    this.scope = validator.scopeOf(select);
  }

  /** Those of a table or a pattern, as a SELECT on it alone sees them. */
  public static Columns of(SqlIdentifier table, TenantTables tables) {
    SqlSelect select = new SelectBuilder(table).star().build();
    Validator validator =
        new Validator(tables, new StatementFields(() -> {}), select, new Typing.Factory());
    return new Columns(validator, (SqlSelect) validator.check(select));
  }

  ValueType typeOf(SqlNode expression) {
    return validator.typeOf(scope, expression);
  }

  /** The tokenizer of the column that an expression is, else the default one. */
  Tokenizer tokenizerOf(SqlNode expression) {
    Origin origin = origin(expression);
    return origin == null ? Tokenizer.DEFAULT : origin.tokenizer();
  }

  /**
   * A hidden or a promoted column yields to any other, so that its coming makes no query ambiguous.
   */
  public List<Column> named(String name) {
    List<Column> found =
        all().stream().filter(column -> column.name().equalsIgnoreCase(name)).toList();
    if (found.isEmpty()) {
      return find(TableRowType::hiddenIn).stream()
          .filter(column -> column.name().equalsIgnoreCase(name))
          .toList();
    }
    List<Column> older =
        found.size() < 2
            ? found
            : found.stream().filter(column -> column.promotion().isEmpty()).toList();
    return older.isEmpty() ? found : older;
  }

  /** The column that an expression is, if that is the {@code attributes} of a stored table. */
  public Optional<Column> storedAttributes(SqlNode expression) {
    Origin origin = origin(expression);
    if (origin == null || !origin.name().equals(DocMapping.ATTRIBUTES)) {
      return Optional.empty();
    }
    SqlQualified name = scope.fullyQualify((SqlIdentifier) expression);
    return columnsOf(
            name.prefix().get(0), requireNonNull(name.namespace), RelDataType::getFieldList)
        .stream()
        .filter(column -> column.name().equalsIgnoreCase(name.suffix().get(0)))
        .findFirst();
  }

  public Optional<SqlNode> detectedLevel() {
    return DetectedLevel.of(this, validator);
  }

  public List<Column> defaultSearchFields() {
    return all().stream().filter(column -> isSearched(column.origin())).toList();
  }

  /** What makes the rows those of a log: their attributes, or failing those, their text. */
  public List<Column> ofLogRows() {
    List<Column> attributes =
        named(DocMapping.ATTRIBUTES).stream()
            .filter(column -> !column.sources().isEmpty())
            .toList();
    return attributes.isEmpty() ? defaultSearchFields() : attributes;
  }

  /** Those of the table that a column is in, which may be one of a SELECT around this one. */
  public List<Column> beside(Column column) {
    SqlQualified name = scope.fullyQualify(column.reference(SqlParserPos.ZERO));
    return columnsOf(column.table(), requireNonNull(name.namespace), RelDataType::getFieldList);
  }

  /** The subquery or the WITH that a name in FROM stands for. */
  public @Nullable SqlNode sourceOf(String table) {
    return requireNonNull(tables().get(table)).resolve().getNode();
  }

  /** The message for a column that is not in a table, or with no table given, in any. */
  public String unknown(String name, @Nullable String table) {
    List<String> names =
        all().stream()
            .filter(column -> table == null || column.table().equalsIgnoreCase(table))
            .map(Column::name)
            .distinct()
            .toList();
    if (names.isEmpty()) {
      return "Unknown column \"%s\".%s"
          .formatted(name, table == null ? " A string goes in single quotes." : "");
    }
    String message =
        "Unknown column \"%s\".%s The columns are %s."
            .formatted(name, SqlErrors.suggestion(name, names), TenantTables.listing(names));
    if (HiddenColumn.named(name).isPresent()) {
      return message + " Name it in the subquery, as even a * leaves out " + name + ".";
    }
    return names.contains(DocMapping.ATTRIBUTES)
        ? message + " To read an attribute, use attr_get(attributes, '" + name + "')."
        : message;
  }

  /** The message for an unknown column that is most likely a string in the wrong quotes. */
  String misquoted(String name) {
    return "Unknown column \"%s\". A string goes in single quotes: '%s'.%s"
        .formatted(
            name,
            name.replace("'", "''"),
            SqlErrors.suggestion(name, all().stream().map(Column::name).toList()));
  }

  public List<Column> all() {
    if (all == null) {
      all = find(RelDataType::getFieldList);
    }
    return all;
  }

  private List<Column> find(Function<RelDataType, List<RelDataTypeField>> fields) {
    List<Column> columns = new ArrayList<>();
    tables().forEach((alias, table) -> columns.addAll(columnsOf(alias, table, fields)));
    return columns;
  }

  private Map<String, SqlValidatorNamespace> tables() {
    ListScope from = validator.tablesOf(select);
    Map<String, SqlValidatorNamespace> tables = new LinkedHashMap<>();
    // The aliases of this SELECT come first, then those of the ones around it.
    List<SqlMoniker> aliases = new ArrayList<>();
    from.findAliases(aliases);
    for (int i = 0; i < from.getChildren().size(); i++) {
      tables.put(aliases.get(i).getFullyQualifiedNames().get(0), from.getChildren().get(i));
    }
    return tables;
  }

  private List<Column> columnsOf(
      String alias,
      SqlValidatorNamespace table,
      Function<RelDataType, List<RelDataTypeField>> fields) {
    List<Column> columns = new ArrayList<>();
    for (RelDataTypeField field : fields.apply(table.getRowType())) {
      ValueType type = Typing.fromCalcite(field.getType());
      List<@Nullable Origin> origins = ColumnOrigins.of(validator, table, field.getIndex());
      columns.add(
          new Column(
              alias,
              field.getName(),
              type,
              origins.get(0),
              origins.stream().filter(Objects::nonNull).toList()));
    }
    return columns;
  }

  private static boolean isSearched(@Nullable Origin origin) {
    return origin != null && origin.relation().isSearchedByDefault(origin.name());
  }

  private @Nullable Origin origin(SqlNode expression) {
    return ColumnOrigins.of(validator, scope, expression).get(0);
  }
}
