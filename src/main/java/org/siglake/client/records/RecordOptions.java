package org.siglake.client.records;

import org.jspecify.annotations.Nullable;

/**
 * What the user said about a file of records. Whatever is null is told from the file.
 *
 * @param headerLine counted from 1, or 0 if the file has no header
 * @param untimed whether the rows take the time of the import
 */
public record RecordOptions(
    @Nullable Character separator,
    @Nullable Integer headerLine,
    @Nullable NumberStyle numbers,
    boolean untimed) {}
