package org.siglake.sql.tree;

import org.apache.calcite.sql.SqlNode;

/** What a function takes and gives. */
public record Signature(String name, int minArguments, int maxArguments, Result result) {
  /** The type of a function's value. */
  public enum Result {
    TEXT,
    NUMBER,
    BOOLEAN,
    TIME,
    INTERVAL,
    UNKNOWN,
    /** That of the first argument whose type is known. */
    SAME,
    /** That of the first argument. */
    FIRST,
    /** A time if any argument is a time or an interval, else a number. */
    STEPPED,
    /** The one that the second argument names. */
    NAMED
  }

  void checkArguments(SqlNode call, int count) {
    if (count >= minArguments && count <= maxArguments) {
      return;
    }
    String range = minArguments + " to " + maxArguments;
    if (minArguments == maxArguments) {
      range = Integer.toString(minArguments);
    } else if (maxArguments == Integer.MAX_VALUE) {
      range = minArguments + " or more";
    }
    String noun = range.equals("1") ? " argument" : " arguments";
    throw SqlErrors.at(call, name + " takes " + range + noun + ", not " + count + ".");
  }
}
