package org.siglake.freshness;

import static org.siglake.platform.Roles.INGEST;
import static org.siglake.platform.Roles.QUERY;

import org.siglake.settings.Flag;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.util.unit.DataSize;

/**
 * How fresh a query's answer is. Past either limit, queries leave out all of a table's uncommitted
 * rows.
 *
 * @param readsWal false if queries are to see committed rows only, as a query-server's may
 */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy(QUERY)
public record FreshnessSettings(
    @DefaultValue("true") boolean readsWal,
    @UsedBy({INGEST, QUERY})
        @Name("buffer-delta-max-bytes")
        @DefaultValue("2GiB")
        @Flag(
            help = "The most of a table's uncommitted rows that a query reads. 0 is no limit.",
            min = 0)
        DataSize maxBytes,
    @Name("buffer-delta-max-segments")
        @DefaultValue("4096")
        @Flag(help = "The same, in WAL segments.", min = 0)
        int maxSegments) {}
