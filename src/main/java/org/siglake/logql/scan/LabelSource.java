package org.siglake.logql.scan;

import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.SelectBuilder.text;

import org.apache.calcite.sql.SqlNode;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/**
 * A column or an attribute, and the label that it gives.
 *
 * @param filler a value that stands for none, besides the empty one
 * @param isExact whether SQL sees the very text that the label has
 */
record LabelSource(
    String key, boolean isColumn, String label, boolean ofStream, String filler, boolean isExact) {
  static LabelSource ofAttribute(String path, String label, boolean ofStream) {
    return new LabelSource(path, false, label, ofStream, "", true);
  }

  static LabelSource ofText(String column, String label, boolean ofStream) {
    return new LabelSource(column, true, label, ofStream, "", true);
  }

  SqlNode sql() {
    return isColumn
        ? name(key)
        : Trees.call(Functions.STORED_ATTRIBUTE, name(DocMapping.ATTRIBUTES), text(key));
  }

  boolean isValue(String text) {
    return !text.isEmpty() && !text.equals(filler);
  }
}
