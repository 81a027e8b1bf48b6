package org.siglake.query.format;

import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink;

/**
 * Writes one result in one format. A format that can be streamed flushes after each row and nowhere
 * else, which tells its output where the bytes may be cut.
 */
public interface ResultWriter extends ResultSink {
  /** Writes the rest of a result that is whole. */
  void finish(QueryOutcome outcome);
}
