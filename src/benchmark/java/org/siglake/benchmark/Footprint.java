package org.siglake.benchmark;

/**
 * Bytes on disk once merging has settled.
 *
 * @param merging from the end of the load until nothing was left to merge
 */
record Footprint(double liveBytes, Effort merging) {
  /** Also what only waits to be cleaned up, five minutes after the load. */
  record Directory(double bytes) {}
}
