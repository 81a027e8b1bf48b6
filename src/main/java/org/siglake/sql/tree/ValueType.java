package org.siglake.sql.tree;

import org.springframework.modulith.NamedInterface;

/**
 * What we need to know of an expression's type. The engine checks the details, such as the width of
 * a number.
 */
@NamedInterface("types")
public enum ValueType {
  TEXT,
  NUMBER,
  BOOLEAN,
  /** A timestamp or a date. */
  TIME,
  INTERVAL,
  /** Anything else, and the literals whose type follows from their place: strings and null. */
  UNKNOWN
}
