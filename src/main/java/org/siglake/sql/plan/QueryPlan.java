package org.siglake.sql.plan;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.iceberg.expressions.Expression;
import org.siglake.freshness.Completeness;
import org.siglake.freshness.TableView;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.scan.FilterTranslator;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.plan.scan.TimeBounds;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.plan.search.FieldCalls;
import org.siglake.sql.plan.search.StatementFields;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.syntax.SqlText;
import org.siglake.sql.tree.ValueType;

/** A validated query and what it has to read, in no engine's dialect. */
public final class QueryPlan {
  private final Validator validator;
  private final StatementFields fields;
  private final SqlNode tree;
  private final SqlText text;
  private final TimeConstants times;
  private final List<TableReference> references;
  private final Completeness completeness;
  private final IdentityHashMap<SqlNode, RelationScan> scans = new IdentityHashMap<>();

  /** Validates a query against a tenant's tables, and prunes each table that it names. */
  public QueryPlan(
      ParsedStatement.Select query,
      TenantTables tables,
      TimeConstants times,
      StatementFields fields) {
    this.fields = fields;
    this.validator = new Validator(tables, fields, query.tree(), new Typing.Factory());
    this.tree = validator.check(query.tree());
    this.text = query.text();
    new Binder(validator, new FieldCalls(fields, query.now())).bind(tree);
    // Each costs a trip to the engine, and a pattern asks the same for every index.
    IdentityHashMap<SqlNode, OptionalLong> known = new IdentityHashMap<>();
    this.times = constant -> known.computeIfAbsent(constant, times::micros);
    ScanPlanner.Pruned pruned = ScanPlanner.plan(tree, validator, this.times);
    this.references = List.copyOf(pruned.scans().keySet());
    this.completeness = pruned.completeness();
    pruned.scans().forEach(this::replace);
  }

  public SqlNode tree() {
    return tree;
  }

  public SqlText text() {
    return text;
  }

  /** The scan that a name in FROM stands for, or nothing if it names a WITH table. */
  public Optional<RelationScan> scan(SqlNode table) {
    return Optional.ofNullable(scans.get(table));
  }

  public List<TableReference> references() {
    return references;
  }

  public void replace(TableReference reference, RelationScan scan) {
    scans.put(reference.table(), scan);
  }

  public TimeConstants times() {
    return times;
  }

  public ExpressionTypes types() {
    return new ExpressionTypes(validator, tree);
  }

  public boolean isAggregate(SqlSelect select) {
    return validator.isAggregate(select) || OuterAggregates.group(select, validator);
  }

  /** Whether it reads no file, since it only counts, and metadata has the counts. */
  public boolean isAnsweredByMetadata() {
    return !scans.isEmpty()
        && scans.values().stream().allMatch(scan -> scan.summary() != null)
        && scans().stream().allMatch(scan -> scan.files().isEmpty());
  }

  public List<ScanPlan> scans() {
    return scans.values().stream().flatMap(scan -> scan.tables().stream()).toList();
  }

  /** Which acknowledged rows the answer lacks, of those that its filters may want. */
  public Completeness completeness() {
    return completeness;
  }

  public List<String> warnings() {
    return Streams.concat(
            completeness.warnings().stream(),
            fields.warnings(),
            scans.values().stream().flatMap(scan -> scan.relation().warnings().stream()))
        .distinct()
        .sorted()
        .toList();
  }

  /** What may explain an answer with no row. To find that out can take a scan. */
  public List<String> warningsIfEmpty() {
    IdentityHashMap<Relation, List<TableReference>> byRelation = new IdentityHashMap<>();
    for (TableReference reference : references) {
      Relation relation = scan(reference.table()).orElseThrow().relation();
      byRelation.computeIfAbsent(relation, absent -> new ArrayList<>()).add(reference);
    }
    List<String> warnings = new ArrayList<>();
    byRelation.forEach(
        (relation, uses) ->
            warnings.addAll(fields.missing(relation, table -> timesOf(table, uses))));
    return Stream.concat(warnings.stream().sorted(), fields.warningsIfEmpty()).distinct().toList();
  }

  private TimeRange timesOf(TableView table, List<TableReference> uses) {
    TimeRange range = TimeRange.EMPTY;
    for (TableReference use : uses) {
      Expression filter = FilterTranslator.of(use, table.schema(), times);
      range = range.span(TimeBounds.of(filter, table.mapping().timestampField()));
    }
    return range;
  }

  /** Whether some name in FROM draws its rows from more than one source. */
  public boolean readsAUnion() {
    return scans.values().stream().anyMatch(RelationScan::isUnion);
  }

  /** The names of the result's columns. A repeated name gets a number, as those of * do. */
  public List<String> columns() {
    return SqlValidatorUtil.uniquify(validator.getValidatedNodeType(tree).getFieldNames(), true);
  }

  public List<ValueType> columnTypes() {
    return validator.getValidatedNodeType(tree).getFieldList().stream()
        .map(field -> Typing.fromCalcite(field.getType()))
        .toList();
  }

  /** Sorts a plain SELECT on one table by time, newest first. Other queries stay as they are. */
  public void orderNewestFirst() {
    if (!(tree instanceof SqlSelect select)
        || select.hasOrderBy()
        || select.isDistinct()
        || isAggregate(select)
        || select.getFrom() == null) {
      return;
    }
    scan(SqlUtil.stripAs(select.getFrom()))
        .map(scan -> newestFirst(select, scan.relation()))
        .filter(keys -> !keys.isEmpty())
        .ifPresent(select::setOrderBy);
  }

  /** Orders the rows of one time by arrival, for an engine that can read the hidden columns. */
  public void breakTies() {
    new TieBreaks(validator, this::isAggregate).addTo(tree);
  }

  private SqlNodeList newestFirst(SqlSelect select, Relation relation) {
    // By position, because an alias may have renamed the columns.
    List<Columns.Column> columns = new Columns(validator, select).all();
    SqlNodeList keys = new SqlNodeList(SqlParserPos.ZERO);
    for (String name : relation.sortColumns()) {
      int index =
          relation.schema().columns().indexOf(relation.schema().caseInsensitiveFindField(name));
      SqlNode key = columns.get(index).reference(SqlParserPos.ZERO);
      keys.add(SqlStdOperatorTable.DESC.createCall(SqlParserPos.ZERO, key));
    }
    return keys;
  }
}
