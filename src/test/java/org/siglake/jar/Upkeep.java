package org.siglake.jar;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.siglake.testing.JarServer;

/** What servers have done in the background, as far as their metrics were read. Thread-safe. */
final class Upkeep {
  static final String COMMITS = "siglake_compactor_commits_total";
  static final String MERGES = "siglake_compactor_merges_total";
  static final String SNAPSHOTS = "siglake_cleanup_expired_snapshots_total";
  static final String FILES = "siglake_cleanup_deleted_files_total";
  static final String SEGMENTS = "siglake_cleanup_deleted_segments_total";
  static final String ORPHANS = "siglake_cleanup_deleted_orphans_total";
  static final String EXPIRED_ROWS = "siglake_retention_expired_rows_total";

  private static final List<String> ALL =
      List.of(COMMITS, MERGES, SNAPSHOTS, FILES, SEGMENTS, ORPHANS, EXPIRED_ROWS);

  private final Map<JarServer, Map<String, Double>> latest = new ConcurrentHashMap<>();

  void read(JarServer server) {
    latest.put(server, server.metrics(ALL));
  }

  long total(String metric) {
    return latest.values().stream().mapToLong(metrics -> metrics.get(metric).longValue()).sum();
  }

  @Override
  public String toString() {
    return "%d commits, %d merges, %d rows past retention; cleaned up: %d snapshots, %d files, %d segments, %d orphans"
        .formatted(
            total(COMMITS),
            total(MERGES),
            total(EXPIRED_ROWS),
            total(SNAPSHOTS),
            total(FILES),
            total(SEGMENTS),
            total(ORPHANS));
  }
}
