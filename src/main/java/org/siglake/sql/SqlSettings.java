package org.siglake.sql;

import java.nio.file.Path;
import java.time.Duration;
import org.springframework.util.unit.DataSize;

/**
 * The limits on a query, and where it may spill.
 *
 * @param spillDirectory private to this process; created when the engine starts
 * @param maxRows the most rows in one answer
 * @param maxSqlDepth how deeply a statement may nest
 */
public record SqlSettings(
    Path spillDirectory, int maxRows, Duration timeout, DataSize maxSqlSize, int maxSqlDepth) {}
