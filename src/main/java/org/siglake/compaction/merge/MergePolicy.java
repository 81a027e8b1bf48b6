package org.siglake.compaction.merge;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.siglake.datafile.write.DataFileNames;
import org.siglake.datafile.write.DataFileRewriter;

/**
 * Chooses which files of one day to merge. Small files are merged with others of about their size,
 * so a row is rewritten a few times at most, however small the commits are. Once there is enough
 * for several files of the target size, one last merge gathers the rows by stream.
 */
record MergePolicy(long targetBytes) {
  static final int FAN_IN = 8;
  private static final int MAX_INPUTS = 32;

  /** The most files into which rows are gathered, since a query for a time opens them all. */
  private static final int MAX_RANGES = 8;

  private static final int MAX_GATHERED_INPUTS = 512;

  /** The first level ends here, and each next one at {@link #FAN_IN} times that. */
  private static final long TINY_BYTES = 128 * 1024;

  /** Files of the levels before this one cost little to merge, and never wait for more. */
  private static final int FIRST_LARGE_LEVEL = 2;

  /** Whether a day is still getting new files. */
  enum Day {
    /**
     * It is, and few of its files have waited long. So those of a bulk load are merged only once.
     */
    FILLING,
    GROWING,
    QUIET
  }

  /**
   * Two or more of a day's files, or none.
   *
   * @param files in time order
   */
  List<DataFile> next(List<DataFile> files, Day day) {
    List<DataFile> small = files.stream().filter(this::isUnfinished).toList();
    long enough =
        switch (day) {
          case FILLING -> largestMerge();
          case GROWING -> largestMerge() / 2;
          case QUIET -> targetBytes;
        };
    if (bytes(small) > enough) {
      return fitting(small, MAX_GATHERED_INPUTS, largestMerge());
    }
    if (day == Day.QUIET) {
      return leftovers(small);
    }
    SortedMap<Integer, List<DataFile>> levels =
        small.stream()
            .collect(Collectors.groupingBy(MergePolicy::level, TreeMap::new, Collectors.toList()));
    for (List<DataFile> level :
        levels.headMap(day == Day.FILLING ? FIRST_LARGE_LEVEL : Integer.MAX_VALUE).values()) {
      // The result must stay unfinished, or its rows would never be gathered.
      List<DataFile> group = fitting(level, MAX_INPUTS, targetBytes / 2 - 1);
      if (level.size() >= FAN_IN && group.size() >= FAN_IN / 2) {
        return group;
      }
    }
    return List.of();
  }

  /** What some files are to become. */
  DataFileRewriter.Outputs outputs(List<DataFile> group) {
    long halves = LongMath.divide(2 * bytes(group), targetBytes, RoundingMode.CEILING);
    return group.size() == 1 || bytes(group) <= targetBytes
        ? DataFileRewriter.Outputs.ONE
        : new DataFileRewriter.Outputs((int) Math.min(MAX_RANGES, halves), targetBytes);
  }

  boolean isUnfinished(DataFile file) {
    return file.fileSizeInBytes() < targetBytes / 2 && !DataFileNames.isGathered(file);
  }

  static long bytes(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  private long largestMerge() {
    return LongMath.saturatedMultiply(targetBytes, MAX_RANGES);
  }

  /** The smallest files, but for one so large that the others are not worth rewriting it for. */
  private List<DataFile> leftovers(List<DataFile> small) {
    List<DataFile> bySize =
        small.stream().sorted(Comparator.comparingLong(DataFile::fileSizeInBytes)).toList();
    List<DataFile> chosen = new ArrayList<>(fitting(bySize, MAX_GATHERED_INPUTS, targetBytes));
    while (chosen.size() > 1) {
      long largest = chosen.get(chosen.size() - 1).fileSizeInBytes();
      if (largest < TINY_BYTES || largest <= (bytes(chosen) - largest) * FAN_IN) {
        return chosen;
      }
      chosen.remove(chosen.size() - 1);
    }
    return List.of();
  }

  private static List<DataFile> fitting(List<DataFile> files, int maxCount, long maxBytes) {
    int count = 0;
    for (long left = maxBytes; count < Math.min(files.size(), maxCount); count++) {
      left -= files.get(count).fileSizeInBytes();
      if (left < 0) {
        break;
      }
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
