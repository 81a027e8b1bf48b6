package org.siglake.sql.plan.scan;

import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/** A value that each row of a table has under a name. */
public sealed interface FieldReference {
  /** Its name is in lower case, however it is given. */
  record Column(String name) implements FieldReference {
    public Column {
      name = name.toLowerCase(Locale.ROOT);
    }
  }

  record Attribute(String name) implements FieldReference {}

  /**
   * What an expression is, if it is a column of the table with that alias, or its {@code attr_get}.
   */
  static Optional<FieldReference> of(SqlNode node, String alias) {
    if (node instanceof SqlIdentifier name) {
      boolean own = name.names.size() == 2 && name.names.get(0).equalsIgnoreCase(alias);
      return own ? Optional.of(new Column(name.names.get(1))) : Optional.empty();
    }
    if (node instanceof SqlCall call
        && Functions.name(call).equals("attr_get")
        && of(call.operand(0), alias).equals(Optional.of(new Column(DocMapping.ATTRIBUTES)))) {
      return Trees.string(call.operand(1)).map(Attribute::new);
    }
    return Optional.empty();
  }

  /** The name, if an expression is such a column. */
  static Optional<String> column(SqlNode node, String alias) {
    return of(node, alias).map(found -> found instanceof Column column ? column.name() : null);
  }

  /** The name, if an expression is such an attribute. */
  static Optional<String> attribute(SqlNode node, String alias) {
    return of(node, alias).map(found -> found instanceof Attribute it ? it.name() : null);
  }
}
