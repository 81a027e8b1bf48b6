package org.siglake.search;

/** Where a term looks. */
public sealed interface Target {
  /** The table's default search fields. */
  record Text() implements Target {}

  /** Each column and each attribute. */
  record AnyField() implements Target {}

  /** A column, an alias of one or an attribute, by the name that it was sent under. */
  record Field(String name) implements Target {}
}
