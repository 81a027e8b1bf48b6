package org.siglake.ingest;

import org.springframework.util.unit.DataSize;

/**
 * How much of the server one tenant's senders and listeners may take up.
 *
 * @param maxBacklogBytes of a tenant's segments that are not committed
 * @param maxLaneBacklogBytes the same, of one index
 * @param maxOpenLanes a tenant's indexes that have such segments
 * @param maxStreams a tenant's live tails
 * @param streamBufferBytes how far one of those may fall behind
 */
public record FlowSettings(
    DataSize maxBacklogBytes,
    DataSize maxLaneBacklogBytes,
    int maxOpenLanes,
    int maxStreams,
    DataSize streamBufferBytes) {}
