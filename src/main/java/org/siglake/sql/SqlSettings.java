package org.siglake.sql;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * The limits on a statement, where it may spill, and where else it may run.
 *
 * @param spillDirectory private to this process; created when the engine starts
 * @param maxSpill the most that all running queries may have spilled
 * @param maxSqlDepth how deeply a statement may nest
 */
public record SqlSettings(
    Path spillDirectory,
    DataSize maxSpill,
    DataSize maxSqlSize,
    int maxSqlDepth,
    @Nullable TrinoAddress trino) {}
