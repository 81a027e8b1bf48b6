package org.siglake.sql;

import org.siglake.tenancy.TenantId;

/**
 * One statement to run.
 *
 * @param defaultOrder whether a plain SELECT on one table comes newest first
 */
public record Query(TenantId tenant, String sql, boolean defaultOrder) {}
