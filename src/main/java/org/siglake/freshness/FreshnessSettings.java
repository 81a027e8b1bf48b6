package org.siglake.freshness;

/**
 * How fresh a query's answer is.
 *
 * @param readsWal false if queries are to see committed rows only
 */
public record FreshnessSettings(boolean readsWal) {}
