package org.siglake.client;

import java.time.Clock;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;

/**
 * Where an import goes, and how it reads times.
 *
 * @param zone for times without an offset
 * @param year of the first time of each log, for times without one
 */
public record ImportOptions(
    Endpoint ingest,
    Endpoint query,
    IndexId index,
    @Nullable ZoneId zone,
    @Nullable Integer year,
    Clock clock) {}
