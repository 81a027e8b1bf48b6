package org.siglake.table.commit;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;

/**
 * Files to add to a table, and what is recorded with them in the same commit.
 *
 * @param watermarks the new watermark of each source that the files draw on. The commit applies
 *     only while each of them, and the config, still stands where its author saw it.
 * @param properties table properties to set
 * @param summary entries for the snapshot's summary
 */
public record Append(
    List<DataFile> files,
    Map<String, Long> watermarks,
    Map<String, String> properties,
    Map<String, String> summary) {}
