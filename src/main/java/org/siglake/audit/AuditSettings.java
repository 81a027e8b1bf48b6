package org.siglake.audit;

import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.QUERY;

import java.time.Duration;
import org.siglake.settings.Flag;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/** How the audit is written. */
@ConfigurationProperties(Settings.PREFIX)
public record AuditSettings(
    @UsedBy({COMPACTOR, QUERY})
        @Name("audit-flush-secs")
        @DefaultValue("5")
        @Flag(help = "How often records of queries are committed to query_audit.")
        Duration flushInterval) {}
