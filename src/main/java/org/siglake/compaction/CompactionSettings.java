package org.siglake.compaction;

import static org.siglake.platform.Roles.COMPACTOR;

import java.time.Duration;
import org.siglake.settings.Flag;
import org.siglake.settings.Matches;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.util.unit.DataSize;

/** When segments are committed, small files merged, and attributes made into columns. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy(COMPACTOR)
public record CompactionSettings(
    @DefaultValue("32MiB") @Flag(help = "Commit an index's sealed segments at this size.")
        DataSize commitMaxBytes,
    @Name("commit-max-age-secs")
        @DefaultValue("10")
        @Flag(help = "Commit an index's sealed segments when one is this old.", min = 0)
        Duration commitMaxAge,
    @DefaultValue("64MiB") @Flag(help = "Merge small files into files of up to this size.")
        DataSize mergeTargetBytes,
    @Name("merge-quiet-secs")
        @DefaultValue("60")
        @Flag(
            help = "Merge all of a day's small files once it has had no new one for this long.",
            min = 0)
        Duration mergeQuietPeriod,
    @DefaultValue("false")
        @Flag(help = "Rewrite files that lack search accelerators, even if they need no merge.")
        boolean indexRebuild,
    @DefaultValue("0")
        @Flag(
            help = "Promote each attribute that this share of the sampled rows has. 0 is off.",
            label = "PERCENT")
        @Matches(
            regex = "0?[0-9]{1,2}(\\.[0-9]+)?|100(\\.0+)?",
            otherwise = "'%s' is not a number from 0 to 100")
        double autoPromoteMinPct,
    @DefaultValue("16")
        @Flag(
            help = "Stop at this many promoted columns in a table, declared ones included.",
            min = 0,
            max = 64)
        int autoPromoteMaxColumns,
    @DefaultValue("4") @Flag(help = "Sample this many of a table's newest files.")
        int autoPromoteSampleFiles) {}
