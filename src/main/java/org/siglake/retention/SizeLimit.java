package org.siglake.retention;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.siglake.errors.Failures;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.TableId;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/**
 * Chooses the oldest files of all tenants' tables, as few as bring the rest within {@code
 * --max-stored-bytes}. Thread-safe.
 *
 * <p>Only current files count. Those that wait out their grace leave by themselves, and to count
 * them would take more rows for the same bytes at each sweep. Every process ranks the files alike,
 * so racing compactors choose the same ones.
 */
@Component
final class SizeLimit {
  private static final Comparator<Candidate> OLDEST_FIRST =
      Comparator.comparing(Candidate::rank).thenComparing(Candidate::location);

  private final Tables tables;
  private final FileAges ages;
  private final RetentionSettings settings;
  private final Clock clock;
  private final Map<TableId, Listing> listings = new HashMap<>();

  /** A file without its column bounds, which would be too much to keep for every table. */
  private record Candidate(
      TableId table, String location, long bytes, Instant newestRow, Instant rank) {}

  private record Listing(String metadataLocation, IndexConfig config, List<Candidate> files) {}

  SizeLimit(Tables tables, FileAges ages, RetentionSettings settings, Clock clock) {
    this.tables = tables;
    this.ages = ages;
    this.settings = settings;
    this.clock = clock;
  }

  /**
   * The locations of the files that must go, by table. A table that cannot be read counts as empty,
   * and has an entry without files, so that the sweep visits it and reports the fault.
   */
  synchronized Map<TableId, Set<String>> excess() {
    DataSize limit = settings.maxStoredBytes();
    Map<TableId, Set<String>> excess = new HashMap<>();
    if (limit == null) {
      return excess;
    }
    refresh().forEach(unreadable -> excess.put(unreadable, Set.of()));
    List<Candidate> files = new ArrayList<>();
    listings.values().stream().flatMap(this::unexpired).forEach(files::add);
    long over = files.stream().mapToLong(Candidate::bytes).sum() - limit.toBytes();
    if (over > 0) {
      files.sort(OLDEST_FIRST);
    }
    for (int next = 0; over > 0; next++) {
      Candidate file = files.get(next);
      excess.computeIfAbsent(file.table(), table -> new HashSet<>()).add(file.location());
      over -= file.bytes();
    }
    return excess;
  }

  /** What a table's own policy is about to take out must not cost another table its rows. */
  private Stream<Candidate> unexpired(Listing table) {
    Instant horizon = settings.horizon(table.config(), clock.instant());
    return table.files().stream().filter(file -> !file.newestRow().isBefore(horizon));
  }

  /** Lists the tables that have changed, and returns those that cannot be read. */
  private List<TableId> refresh() {
    Map<TableId, String> current = tables.versions();
    listings
        .entrySet()
        .removeIf(
            known -> !known.getValue().metadataLocation().equals(current.get(known.getKey())));
    List<TableId> unreadable = new ArrayList<>();
    for (TableId name : current.keySet()) {
      try {
        if (!listings.containsKey(name)) {
          tables.load(name).ifPresent(table -> listings.put(name, list(table)));
        }
      } catch (RuntimeException e) {
        Failures.throwIfOutage(e);
        unreadable.add(name);
      }
    }
    return unreadable;
  }

  private Listing list(TableState table) {
    TableId name = table.tableId();
    List<Candidate> files =
        ages.list(table).stream()
            .map(
                aged ->
                    new Candidate(
                        name,
                        aged.file().location(),
                        aged.file().fileSizeInBytes(),
                        aged.newestRow(),
                        aged.rank()))
            .toList();
    return new Listing(table.metadataLocation(), table.config(), files);
  }
}
