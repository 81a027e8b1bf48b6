package org.siglake.search;

import java.util.Optional;

/** What the meaning of a search depends on besides its text: the fields of the table. */
public interface SearchContext {
  /** Whether a name is a column's own, in any letter case. */
  boolean isColumn(String name);

  /** Whether any row may have a field of this very name. It is asked only where that matters. */
  boolean hasField(String name);

  /** Why a field can have no value that passes a test, as numbers have no prefix. */
  Optional<String> misfit(String field, ValueTest test);

  /** Whether a name stands for a column of times. */
  boolean isTime(String name);

  /** Hears of a part of the search that may not mean what it seems to. */
  void doubt(String problem);

  /** Hears of a part that could be read in two ways, and is read in the usual one. */
  default void assume(String problem) {}

  /** Hears of a part that can be read in one way only, but is a common slip. */
  default void remark(String problem) {
    doubt(problem);
  }
}
