package org.siglake.query;

import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.QUERY;

import java.time.Duration;
import org.siglake.settings.Flag;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.util.unit.DataSize;

/** How much the query role takes on. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy(QUERY)
public record QuerySettings(
    @DefaultValue("100000") @Flag(help = "The most rows in a records answer.") int maxRows,
    @Name("max-result-bytes")
        @DefaultValue("1GiB")
        @Flag(help = "The largest records answer, and the largest result of a job.")
        DataSize maxResult,
    @UsedBy({COMPACTOR, QUERY, "retention-sweep"})
        @Name("query-timeout-secs")
        @DefaultValue("60")
        @Flag(help = "How long an interactive query may take.")
        Duration timeout,
    @Name("max-running-queries")
        @DefaultValue("8")
        @Flag(help = "The interactive queries that run at once. One tenant gets half.")
        int maxRunning,
    @Name("max-open-queries")
        @DefaultValue("128")
        @Flag(help = "The queries that wait, run or are being sent at once. One tenant gets half.")
        int maxOpen,
    @UsedBy({COMPACTOR, QUERY, "retention-sweep"})
        @Name("batch-timeout-secs")
        @DefaultValue("3600")
        @Flag(help = "How long a job may run.")
        Duration batchTimeout,
    @DefaultValue("2") @Flag(help = "The jobs that one server runs at once. One tenant gets half.")
        int maxRunningJobs,
    @DefaultValue("100") @Flag(help = "The jobs that a tenant may have pending or running.")
        int maxTenantJobs,
    @Name("job-retention-secs")
        @DefaultValue("86400")
        @Flag(help = "How long a job and its result are kept after it has ended.")
        Duration jobRetention) {}
