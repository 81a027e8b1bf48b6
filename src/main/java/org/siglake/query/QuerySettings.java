package org.siglake.query;

import java.time.Duration;
import org.springframework.util.unit.DataSize;

/**
 * How much the query role takes on.
 *
 * @param maxRows the most rows in a {@code records} answer
 * @param maxResult the largest answer that is stored before it is sent
 * @param maxRunning the interactive queries that run at once
 * @param maxOpen the requests that are in hand at once: waiting, running or being sent
 * @param maxTenantJobs the jobs that one tenant may have pending or running
 * @param jobRetention how long a job is kept once it has ended
 */
public record QuerySettings(
    int maxRows,
    DataSize maxResult,
    Duration timeout,
    int maxRunning,
    int maxOpen,
    Duration batchTimeout,
    int maxRunningJobs,
    int maxTenantJobs,
    Duration jobRetention) {}
