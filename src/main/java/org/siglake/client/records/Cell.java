package org.siglake.client.records;

/** A value of a record. Null, and an empty CSV field, have no cell. */
record Cell(Kind kind, String text) {
  enum Kind {
    /** From CSV, where only the text can tell the type. */
    UNTYPED,
    STRING,
    /** Any other JSON value, as JSON. */
    LITERAL
  }
}
