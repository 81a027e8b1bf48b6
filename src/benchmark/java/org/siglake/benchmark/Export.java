package org.siglake.benchmark;

/** How long all the fields of some rows took to arrive as NDJSON. */
record Export(long rows, long bytes, double seconds) {}
