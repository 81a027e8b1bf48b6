package org.siglake.benchmark;

/**
 * Bytes on disk once merging has settled.
 *
 * @param directoryBytes also what only waits to be cleaned up; NaN if that is not known
 * @param merging from the end of the load until nothing was left to merge
 */
record Footprint(double liveBytes, double directoryBytes, Effort merging) {}
