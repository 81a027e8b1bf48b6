package org.siglake.logql.scan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How one kind of table names its labels. */
interface LabelScheme {
  /** The labels that a row has when nothing else gives them. */
  Map<String, String> defaults();

  List<LabelSource> columns();

  /** Nothing if the attribute gives no label. */
  Optional<LabelSource> attribute(String path);

  /** Every attribute that can be a label of the stream, if there is a list of them. */
  Optional<Set<String>> streamPaths();

  /** Whether no attribute can give a label of this name. */
  boolean isReserved(String label);

  /** The attribute that a row has if its attribute at a path is metadata after all. */
  Optional<String> markOf(String path);
}
