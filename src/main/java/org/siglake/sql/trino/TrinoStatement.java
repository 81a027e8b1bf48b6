package org.siglake.sql.trino;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.dialect.QueryWriter;
import org.siglake.sql.dialect.SqlBuffer;
import org.siglake.sql.plan.NamedColumns;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.sql.syntax.DistinctOn;
import org.siglake.sql.syntax.SqlText;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Trees;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;

/** Writes a plan as a statement for Trino, over the snapshots that it was planned on. */
public final class TrinoStatement {
  private TrinoStatement() {}

  /** Fails, naming the cause, if Trino could answer otherwise than the embedded engine. */
  public static String write(QueryPlan plan, String catalog) {
    Trees.forEach(plan.tree(), node -> checkSets(node, plan.text()));
    Trees.forEach(plan.tree(), TrinoStatement::checkStructure);
    SqlBuffer out = new SqlBuffer();
    NamedColumns named = NamedColumns.in(plan);
    new QueryWriter(
            out, new TrinoDialect(plan), plan, scan -> out.append(relation(scan, named, catalog)))
        .query(plan.tree());
    return out.toString();
  }

  /** Each function that gives rows, and each view of information_schema, is an unnest by now. */
  private static void checkSets(SqlNode node, SqlText text) {
    if (Trees.makesRows(node)) {
      throw TrinoSql.refuse(node, text.firstWord(node));
    }
  }

  private static void checkStructure(SqlNode node) {
    if (DistinctOn.isMark(node)) {
      throw TrinoSql.refuse(node, "DISTINCT ON");
    }
    if (node instanceof SqlSelect select && select.getQualify() != null) {
      throw TrinoSql.refuse(select.getQualify(), "QUALIFY");
    }
    if (node instanceof SqlJoin join
        && (join.isNatural() || join.getConditionType() == JoinConditionType.USING)) {
      throw TrinoSql.refuse(node, "USING and NATURAL JOIN, for which ON can stand");
    }
    if (Trees.isRecursive(node)) {
      throw TrinoSql.refuse(node, "WITH RECURSIVE");
    }
    if (node.getKind() == SqlKind.LATERAL) {
      throw TrinoSql.refuse(node, "LATERAL");
    }
    if (node instanceof SqlNumericLiteral number
        && number.isExact()
        && number.getValueAs(BigDecimal.class).toBigInteger().bitLength() >= Long.SIZE) {
      throw TrinoSql.refuse(node, "a number beyond the range of bigint");
    }
  }

  private static String relation(RelationScan scan, NamedColumns named, String catalog) {
    return scan.tables().stream()
        .map(table -> table(scan.relation(), named, table, catalog))
        .collect(Collectors.joining(" UNION ALL ", "(", ")"));
  }

  private static String table(
      Relation relation, NamedColumns named, ScanPlan scan, String catalog) {
    TableState table = scan.view().table();
    String name =
        Stream.of(catalog, schemaName(table.tenant()), scan.view().id().value())
            .map(TrinoSql::name)
            .collect(Collectors.joining("."));
    Optional<TableState.Version> version = table.version();
    Schema stored = version.map(TableState.Version::schema).orElseGet(Schema::new);
    String columns =
        named.of(relation).stream()
            .map(
                column ->
                    value(relation, column, scan, stored) + " AS " + TrinoSql.name(column.name()))
            .collect(Collectors.joining(", "));
    return "SELECT "
        + columns
        + version
            .map(found -> " FROM " + name + " FOR VERSION AS OF " + found.snapshotId())
            .orElse(" WHERE false");
  }

  /** Trino folds every name to lower case, so "Acme" would read the tables of "acme". */
  private static String schemaName(TenantId tenant) {
    String id = tenant.value();
    if (!id.equals(id.toLowerCase(Locale.ROOT)) || id.equals("information_schema")) {
      throw SiglakeException.invalid(
          TrinoSql.refusal(
              "the tenant id \"" + id + "\", which Trino would take for another name"));
    }
    return id;
  }

  /** Trino drops the columns that a query does not use, and with them their refusals. */
  private static String value(Relation relation, NestedField column, ScanPlan scan, Schema stored) {
    NestedField own = scan.view().schema().caseInsensitiveFindField(column.name());
    String value;
    if (relation.hidden(scan.view(), column.name()).isPresent()) {
      value = TrinoSql.fail("the hidden column " + column.name());
    } else if (own == null) {
      boolean index = column.name().equals(Relation.INDEX_COLUMN);
      value = index ? TrinoSql.string(scan.view().id().value()) : "NULL";
    } else if (isUnfilled(own, scan)) {
      value = TrinoSql.fail("the promoted column " + own.name() + ", until it is backfilled");
    } else if (!own.type().equals(column.type())) {
      value = TrinoSql.fail("the column " + own.name() + ", which has several types");
    } else if (stored.findField(own.fieldId()) == null) {
      value = "NULL";
    } else {
      return TrinoSql.name(own.name());
    }
    return "CAST(" + value + " AS " + Casts.typeName(CastType.of(column)) + ")";
  }

  private static boolean isUnfilled(NestedField column, ScanPlan scan) {
    return scan.reads().stream()
        .flatMap(read -> read.shape().unfilled().stream())
        .anyMatch(promotion -> promotion.column().equals(column.name()));
  }
}
