package org.siglake.retention;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.siglake.datafile.write.DataFileNames;
import org.siglake.model.Instants;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.table.files.TableHistory;
import org.springframework.stereotype.Component;

/** Tells how old retention takes each data file to be. Thread-safe. */
@Component
final class FileAges {
  /** A sender's time zone may be wrong by up to this much. */
  private static final Duration PLAUSIBLE_LEAD = Duration.ofDays(1);

  /** Some tools give the files that they copy a time in 1970, which tells nothing. */
  private static final Instant EARLIEST_WRITE = Instant.parse("1971-01-01T00:00:00Z");

  private static final int CACHED_FILES = 50_000;

  private final TableFiles files;
  private final Warehouse warehouse;
  private final Clock clock;
  private final Cache<WarehouseKey, Instant> writeTimes =
      Caffeine.newBuilder().maximumSize(CACHED_FILES).build();

  /**
   * A current file of a table.
   *
   * @param newestRow the time of its newest row or, if that is in 1970, of the row's arrival
   * @param rank its place under a size limit. Rows that are dated in the future rank by when they
   *     were written, or they would crowd out today's.
   */
  record Aged(DataFile file, Instant newestRow, Instant rank) {}

  FileAges(TableFiles files, Warehouse warehouse, Clock clock) {
    this.files = files;
    this.warehouse = warehouse;
    this.clock = clock;
  }

  List<Aged> list(TableState table) {
    Instant future = clock.instant().plus(PLAUSIBLE_LEAD);
    List<DataFile> current = files.list(table);
    List<WarehouseKey> doubtful =
        current.stream()
            .filter(file -> lacksArrival(file) || newestTime(table, file).isAfter(future))
            .map(FileAges::key)
            .toList();
    Map<WarehouseKey, Instant> written =
        writeTimes.getAll(doubtful, unknown -> writeTimes(table, unknown));
    return current.stream().map(file -> age(table, file, written)).toList();
  }

  private static Aged age(TableState table, DataFile file, Map<WarehouseKey, Instant> written) {
    Instant time = DataFileNames.arrival(file).orElseGet(() -> newestTime(table, file));
    Instant rank = written.isEmpty() ? time : written.getOrDefault(key(file), time);
    // No row can have arrived after its file was written.
    return new Aged(file, lacksArrival(file) ? rank : time, rank);
  }

  private Map<WarehouseKey, Instant> writeTimes(
      TableState table, Set<? extends WarehouseKey> wanted) {
    Map<WarehouseKey, Instant> times = new HashMap<>();
    wanted.forEach(key -> times.put(key, TableHistory.lastSnapshotTime(table)));
    try {
      warehouse.list(table.folder().child("data")).stream()
          .filter(file -> file.modified().isAfter(EARLIEST_WRITE))
          .forEach(file -> times.replace(file.key(), file.modified()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list the files of " + table.lane(), e);
    }
    return times;
  }

  private static boolean lacksArrival(DataFile file) {
    return DataFileNames.isUndated(file) && DataFileNames.arrival(file).isEmpty();
  }

  private static Instant newestTime(TableState table, DataFile file) {
    return Instants.ofMicros(table.times(file).maxMicros());
  }

  private static WarehouseKey key(DataFile file) {
    return Warehouse.fileKey(file.location());
  }
}
