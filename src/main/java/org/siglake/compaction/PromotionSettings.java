package org.siglake.compaction;

/**
 * Which attributes become columns by themselves.
 *
 * @param minPercent the share of sampled rows that must have an attribute; 0 promotes none
 * @param maxColumns of a table, declared ones included
 */
public record PromotionSettings(double minPercent, int maxColumns, int sampleFiles) {}
