package org.siglake.compaction.merge;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.siglake.compaction.CompactionSettings;
import org.siglake.compaction.merge.MergePolicy.Day;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.write.DataFileNames;
import org.siglake.datafile.write.DataFileNames.Cohort;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.errors.Failures;
import org.siglake.model.Instants;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.wal.cleanup.DiskFloor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the next files of one table to rewrite: small ones, those that lack a promoted column, and
 * those that lack accelerators, checksums or hidden columns. It remembers what it has seen of the
 * table. Not thread-safe.
 */
final class MergePlanner {
  private static final Logger LOG = LoggerFactory.getLogger(MergePlanner.class);
  private static final int MAX_GROUPS = 100;
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(5);

  private final TableFiles storage;
  private final CompactionSettings settings;
  private final WriteOptions.Search search;
  private final long memoryBytes;
  private final DiskFloor floor;
  private final Clock clock;
  private final MergePolicy policy;

  /** When each small file was first seen. A merged one counts as having always been there. */
  private final Map<String, Instant> arrivals = new HashMap<>();

  private final Map<String, Instant> failures = new HashMap<>();
  private final Set<String> outsized = new HashSet<>();
  private final Set<String> complete = new HashSet<>();

  /**
   * What to do next.
   *
   * @param groups each is one merge
   * @param waiting whether there will be more to do later, even if the table stays as it is
   */
  record Plan(List<List<DataFile>> groups, boolean waiting) {}

  MergePlanner(
      TableFiles storage,
      CompactionSettings settings,
      WriteOptions.Search search,
      long memoryBytes,
      DiskFloor floor,
      Clock clock) {
    this.floor = floor;
    this.storage = storage;
    this.settings = settings;
    this.search = search;
    this.memoryBytes = memoryBytes;
    this.clock = clock;
    this.policy = new MergePolicy(settings.mergeTargetBytes().toBytes());
  }

  /** As much as one commit should take. */
  Plan next(TableState table) {
    List<DataFile> files = new ArrayList<>(storage.list(table));
    forgetAllBut(files);
    files.removeIf(file -> failures.containsKey(file.location()));
    files.sort(Comparator.comparingLong(file -> table.times(file).minMicros()));
    Map<Cohort, List<DataFile>> days =
        files.stream()
            .filter(file -> !outsized.contains(file.location()))
            .collect(Collectors.groupingBy(Cohort::of));
    List<List<DataFile>> groups = new ArrayList<>();
    boolean waiting = false;
    for (List<DataFile> day : days.values()) {
      List<DataFile> group = policy.next(day, stateOf(day));
      waiting |= !policy.next(day, Day.QUIET).isEmpty();
      if (!group.isEmpty() && hasRoom(groups)) {
        groups.add(withinLimits(table, group));
      }
    }
    groups.removeIf(group -> group.size() < 2);
    if (groups.isEmpty()) {
      for (DataFile file : files) {
        if (hasRoom(groups) && isOutdated(table, file)) {
          groups.add(List.of(file));
        }
      }
    }
    return new Plan(groups, waiting || !failures.isEmpty());
  }

  DataFileRewriter.Outputs outputs(List<DataFile> group) {
    return policy.outputs(group);
  }

  /** Whether {@link #next} has had to pass over a file. */
  boolean hasFailures() {
    return !failures.isEmpty();
  }

  void noteMerged(DataFile file) {
    arrivals.put(file.location(), Instant.EPOCH);
    complete.add(file.location());
  }

  /** Leaves files alone for a while, so that they hold no others up. */
  void noteFailed(List<DataFile> files, Throwable cause) {
    Failures.throwIfOutage(cause);
    files.forEach(file -> failures.put(file.location(), clock.instant()));
    LOG.error(
        "Cannot rewrite {} file(s), such as {}. They stay as they are.",
        files.size(),
        files.get(0).location(),
        cause);
  }

  private void forgetAllBut(List<DataFile> files) {
    Set<String> present = files.stream().map(DataFile::location).collect(Collectors.toSet());
    arrivals.keySet().retainAll(present);
    complete.retainAll(present);
    outsized.retainAll(present);
    failures.keySet().retainAll(present);
    failures.values().removeIf(at -> Instants.hasPassed(PAUSE_AFTER_FAILURE, at, clock.instant()));
  }

  private Day stateOf(List<DataFile> day) {
    Instant now = clock.instant();
    List<Instant> seen =
        day.stream()
            .filter(policy::isUnfinished)
            .map(file -> arrivals.computeIfAbsent(file.location(), location -> now))
            .toList();
    Duration quiet = settings.mergeQuietPeriod();
    if (seen.stream().allMatch(at -> Instants.hasPassed(quiet, at, now))) {
      return Day.QUIET;
    }
    long old =
        seen.stream().filter(at -> Instants.hasPassed(quiet.multipliedBy(2), at, now)).count();
    return old < MergePolicy.FAN_IN ? Day.FILLING : Day.GROWING;
  }

  private boolean hasRoom(List<List<DataFile>> groups) {
    return groups.size() < MAX_GROUPS
        && groups.stream().mapToLong(MergePolicy::bytes).sum() < policy.targetBytes() / 2;
  }

  /**
   * As many as the disk has room for, and as can be read at once where they overlap. A file whose
   * rows are so large that two such cannot be is never merged.
   */
  private List<DataFile> withinLimits(TableState table, List<DataFile> group) {
    Map<DataFile, Long> taken = new LinkedHashMap<>();
    for (DataFile file : group) {
      long bytes = open(file).map(StoredFile::readerBytes).orElse(-1L);
      long overlapping =
          taken.entrySet().stream()
              .filter(other -> table.times(other.getKey()).overlaps(table.times(file)))
              .mapToLong(Map.Entry::getValue)
              .sum();
      long total = MergePolicy.bytes(taken.keySet()) + file.fileSizeInBytes();
      if (bytes > memoryBytes / 2) {
        outsized.add(file.location());
      } else if (bytes >= 0
          && overlapping + bytes <= memoryBytes
          && (total <= 2 * policy.targetBytes() || floor.canSpare(total))) {
        taken.put(file, bytes);
      }
    }
    return List.copyOf(taken.keySet());
  }

  private boolean isOutdated(TableState table, DataFile file) {
    List<Integer> doubtful =
        table.promotions().stream()
            .map(promotion -> table.schema().findField(promotion.column()).fieldId())
            .filter(id -> !table.isBackfilled() && !file.columnSizes().containsKey(id))
            .toList();
    boolean unchecked = settings.indexRebuild() && !complete.contains(file.location());
    if (doubtful.isEmpty() && !unchecked) {
      return false;
    }
    StoredFile stored = open(file).orElse(null);
    if (stored == null) {
      return false;
    }
    // A system table's files get their hidden columns only when they are merged.
    boolean hasHidden = DataFileNames.hasHiddenColumns(file) || table.id().isSystemTable();
    if (stored.search().compareTo(search) >= 0 && stored.hasPageChecksums() && hasHidden) {
      complete.add(file.location());
    }
    return !doubtful.stream().allMatch(stored::hasColumn)
        || (unchecked && !complete.contains(file.location()));
  }

  private Optional<StoredFile> open(DataFile file) {
    try {
      return Optional.of(storage.open(file));
    } catch (IOException e) {
      noteFailed(List.of(file), e);
      return Optional.empty();
    }
  }
}
