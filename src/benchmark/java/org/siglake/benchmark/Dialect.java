package org.siglake.benchmark;

/** Who is asked, and so in which words. */
enum Dialect {
  SIGLAKE,

  VICTORIALOGS,
  DUCKDB
}
