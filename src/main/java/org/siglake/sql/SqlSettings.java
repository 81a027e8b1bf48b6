package org.siglake.sql;

import java.nio.file.Path;
import org.springframework.util.unit.DataSize;

/**
 * The limits on a statement, and where it may spill.
 *
 * @param spillDirectory private to this process; created when the engine starts
 * @param maxSpill the most that all running queries may have spilled
 * @param maxSqlDepth how deeply a statement may nest
 */
public record SqlSettings(
    Path spillDirectory, DataSize maxSpill, DataSize maxSqlSize, int maxSqlDepth) {}
