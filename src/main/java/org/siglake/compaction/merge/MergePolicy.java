package org.siglake.compaction.merge;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;

/**
 * Chooses which files of one day to merge. Files are merged with others of about their size, so a
 * row is rewritten a few times at most, however small the commits are.
 */
record MergePolicy(long targetBytes) {
  private static final int FAN_IN = 8;
  private static final int MAX_INPUTS = 32;

  /** The first level ends here, and each next one at {@link #FAN_IN} times that. */
  private static final long TINY_BYTES = 256 * 1024;

  /** Whether a day is still getting new files. */
  enum Day {
    GROWING,
    QUIET
  }

  /**
   * Two or more of a day's files, or none.
   *
   * @param files in time order
   */
  List<DataFile> next(List<DataFile> files, Day day) {
    List<DataFile> small =
        files.stream().filter(file -> file.fileSizeInBytes() < targetBytes / 2).toList();
    SortedMap<Integer, List<DataFile>> levels =
        small.stream()
            .collect(Collectors.groupingBy(MergePolicy::level, TreeMap::new, Collectors.toList()));
    for (List<DataFile> level : levels.values()) {
      if (level.size() >= FAN_IN || bytes(level) >= targetBytes) {
        return fitting(level);
      }
    }
    return day == Day.QUIET ? leftovers(small) : List.of();
  }

  static long bytes(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  /** The smallest files, but for one so large that the others are not worth rewriting it for. */
  private List<DataFile> leftovers(List<DataFile> small) {
    List<DataFile> chosen =
        new ArrayList<>(
            fitting(
                small.stream()
                    .sorted(Comparator.comparingLong(DataFile::fileSizeInBytes))
                    .toList()));
    while (chosen.size() > 1) {
      long largest = chosen.get(chosen.size() - 1).fileSizeInBytes();
      if (largest < TINY_BYTES || largest <= (bytes(chosen) - largest) * FAN_IN) {
        return chosen;
      }
      chosen.remove(chosen.size() - 1);
    }
    return List.of();
  }

  private List<DataFile> fitting(List<DataFile> files) {
    int count = Math.min(files.size(), MAX_INPUTS);
    while (bytes(files.subList(0, count)) > targetBytes) {
      count--;
    }
    return files.subList(0, count);
  }

  private static int level(DataFile file) {
    int level = 0;
    for (long end = TINY_BYTES; file.fileSizeInBytes() >= end; end *= FAN_IN) {
      level++;
    }
    return level;
  }
}
