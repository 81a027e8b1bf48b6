package org.siglake.audit;

import java.time.Duration;

/**
 * How the audit is written.
 *
 * @param flushInterval the longest that a record waits for its commit to begin
 */
public record AuditSettings(Duration flushInterval) {}
