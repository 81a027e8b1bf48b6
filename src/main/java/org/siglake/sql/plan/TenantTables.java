package org.siglake.sql.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.siglake.freshness.TableView;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexLimit;
import org.siglake.mapping.IndexPattern;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import org.siglake.storage.Pin;
import org.siglake.tenancy.TenantId;

/**
 * The tables of one tenant, as one statement sees them: none that its caller may not. Each is
 * opened at most once, and its uncommitted rows are held until this is closed. Not thread-safe.
 */
public final class TenantTables implements AutoCloseable {
  private static final int MAX_NAMES_SHOWN = 30;

  private final TableViews views;
  private final TenantId tenant;
  private final IndexLimit limit;
  private final Map<IndexId, Optional<TableView>> opened = new HashMap<>();
  private final Map<IndexPattern, Optional<Relation>> patterns = new HashMap<>();

  private final List<Pin> holds = new ArrayList<>();

  public TenantTables(TableViews views, Access access) {
    this.views = views;
    this.tenant = access.tenant();
    this.limit = access.limit();
  }

  public List<String> names() {
    return views.list(tenant, limit::allows).stream().map(IndexId::value).toList();
  }

  /** Opens a table or a pattern, or fails with a message for the caller. */
  public Relation require(SqlIdentifier name) {
    return open(name.getSimple()).orElseThrow(() -> SqlErrors.at(name, unknown(name.getSimple())));
  }

  String unknown(String name) {
    String problem =
        (isPattern(name) ? "No index matches \"%s\"." : "Unknown table \"%s\".").formatted(name);
    String stored = storedName(name);
    List<String> waiting =
        name.isEmpty()
            ? List.of()
            : views
                .waitingRows(tenant, id -> limit.allows(id) && patternOf(stored).matches(id))
                .warnings();
    if (!waiting.isEmpty()) {
      return problem + " " + waiting.get(0);
    }
    List<String> names = names();
    return names.isEmpty()
        ? problem
        : "%s%s The tables are %s."
            .formatted(problem, SqlErrors.suggestion(stored, names), listing(names));
  }

  static String listing(List<String> names) {
    String shown = names.stream().limit(MAX_NAMES_SHOWN).collect(Collectors.joining(", "));
    int more = names.size() - MAX_NAMES_SHOWN;
    return more > 0 ? shown + " and " + more + " more" : shown;
  }

  /** A catalog for Calcite that holds the tables a query names, and nothing else. */
  CalciteCatalogReader catalogFor(SqlNode query, RelDataTypeFactory types) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    Trees.forEach(query, node -> addMentioned(node, schema));
    CalciteConnectionConfig config =
        CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");
    return new CalciteCatalogReader(schema, List.of(), types, config);
  }

  /** The table that a name in FROM stands for, unless it is a subquery's or a WITH table's. */
  public static Optional<Relation> behind(SqlValidatorNamespace namespace) {
    return Optional.ofNullable(namespace.getTable())
        .map(table -> table.unwrap(RelationTable.class))
        .map(table -> table.relation);
  }

  private void addMentioned(SqlNode node, CalciteSchema schema) {
    if (node instanceof SqlSelect select && select.getFrom() != null) {
      addFrom(select.getFrom(), schema);
    }
  }

  private void addFrom(SqlNode from, CalciteSchema schema) {
    if (from instanceof SqlIdentifier table && table.isSimple()) {
      String name = table.getSimple().toLowerCase(Locale.ROOT);
      open(name).ifPresent(relation -> schema.add(name, new RelationTable(relation)));
    } else if (from instanceof SqlJoin join) {
      addFrom(join.getLeft(), schema);
      addFrom(join.getRight(), schema);
    } else if (from.getKind() == SqlKind.AS) {
      addFrom(((SqlCall) from).operand(0), schema);
    }
  }

  Optional<Relation> open(String name) {
    return isPattern(name)
        ? patterns.computeIfAbsent(patternOf(name), this::openAll)
        : IndexId.tryParse(storedName(name))
            .filter(limit::allows)
            .flatMap(this::open)
            .map(Relation::of);
  }

  private Optional<TableView> open(IndexId id) {
    return opened.computeIfAbsent(
        id,
        absent -> {
          Optional<TableView> view = views.open(tenant, id);
          view.ifPresent(present -> holds.add(present.hold()));
          return view;
        });
  }

  @Override
  public void close() {
    holds.forEach(Pin::close);
  }

  private Optional<Relation> openAll(IndexPattern pattern) {
    Predicate<IndexId> chosen =
        id -> !id.isSystemTable() && pattern.matches(id) && limit.allows(id);
    List<TableView> indexes =
        views.list(tenant, chosen).stream().flatMap(id -> open(id).stream()).toList();
    if (indexes.isEmpty()) {
      return Optional.empty();
    }
    Set<IndexId> found = indexes.stream().map(TableView::id).collect(Collectors.toSet());
    return Optional.of(
        Relation.union(indexes, views.waitingRows(tenant, chosen.and(id -> !found.contains(id)))));
  }

  private static boolean isPattern(String name) {
    return name.contains("*");
  }

  private static IndexPattern patternOf(String name) {
    return new IndexPattern(storedName(name));
  }

  /** Ingest turns the dots of a name into hyphens. */
  private static String storedName(String name) {
    return name.toLowerCase(Locale.ROOT).replace('.', '-');
  }

  private static final class RelationTable extends AbstractTable {
    private final Relation relation;

    RelationTable(Relation relation) {
      this.relation = relation;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return TableRowType.of(relation, types);
    }
  }
}
