package org.siglake.wal;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.INGEST;
import static org.siglake.platform.Roles.QUERY;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.siglake.settings.Flag;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.siglake.settings.Values;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.annotation.Order;
import org.springframework.util.unit.DataSize;

/** Where the WAL lies, when it seals a segment, and what it keeps. */
@ConfigurationProperties(Settings.PREFIX)
@Order(4)
public record WalSettings(
    Path dataDir,
    @Flag(
            help = "The write-ahead log. Default: wal in the data directory.",
            label = "DIR",
            converter = Values.Directory.class)
        @Nullable Path wal,
    @UsedBy(INGEST)
        @Name("wal-max-events")
        @DefaultValue("4096")
        @Flag(help = "Seal a WAL segment at this many rows.")
        int maxEvents,
    @UsedBy(INGEST)
        @Name("wal-max-bytes")
        @DefaultValue("8MiB")
        @Flag(help = "Seal a WAL segment at this size.")
        DataSize maxBytes,
    @UsedBy({INGEST, QUERY})
        @Name("wal-max-age-secs")
        @DefaultValue("5")
        @Flag(help = "Seal a WAL segment at this age.", min = 0)
        Duration maxAge,
    @UsedBy({INGEST, COMPACTOR, QUERY})
        @Name("dedup-window-secs")
        @DefaultValue("3600")
        @Flag(help = "How long an _id or an Idempotency-Key is remembered.", min = 0)
        Duration dedupWindow,
    @UsedBy({INGEST, COMPACTOR})
        @Name("min-free-bytes")
        @Flag(
            help = "Refuse rows below this free space. Default: a quarter of the disk, up to 1GiB.")
        @Nullable DataSize minFree,
    @UsedBy({COMPACTOR, QUERY})
        @Flag(
            help =
                "Start on a catalog that lacks rows which the WAL no longer has, and record that.")
        boolean acceptLostRows) {
  public Path directory() {
    return requireNonNullElse(wal, dataDir.resolve("wal"));
  }
}
