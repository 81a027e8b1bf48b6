package org.siglake.logql.scan;

import org.siglake.logql.pipeline.Entry;

/** Takes some lines that have the same labels and lie in the same bucket. */
public interface Tally {
  void add(Entry sample, long lines, long bytes);
}
