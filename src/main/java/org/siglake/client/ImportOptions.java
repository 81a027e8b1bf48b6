package org.siglake.client;

import java.time.Clock;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.siglake.client.records.RecordOptions;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.IndexId;

/**
 * Where an import goes, and how it reads its files.
 *
 * @param format null if each file's is to be told from its content
 * @param zone for times without an offset
 * @param year of the first time of each log, for times without one
 */
public record ImportOptions(
    Endpoint ingest,
    Endpoint query,
    IndexId index,
    @Nullable FileFormat format,
    RecordOptions records,
    TimeOptions time,
    @Nullable ZoneId zone,
    @Nullable Integer year,
    Clock clock) {}
