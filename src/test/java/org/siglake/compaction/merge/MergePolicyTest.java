package org.siglake.compaction.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.compaction.merge.MergePolicy.Day;
import org.siglake.datafile.write.DataFileNames;

class MergePolicyTest {
  private static final long TARGET = 64 << 20;

  private final MergePolicy policy = new MergePolicy(TARGET);
  private final List<DataFile> day = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {2_000, 100_000, 2_000_000, 6_000_000})
  void keepsADayAtFewFilesAndRewritesEachByteFewTimes(int commitBytes) {
    long rewritten = 0;
    for (int commit = 0; commit < 2000; commit++) {
      day.add(file(commitBytes, ""));
      rewritten += mergeAll(Day.GROWING);
      assertThat(unfinished()).isLessThan(6 * 8);
    }
    rewritten += mergeAll(Day.QUIET);

    assertThat(unfinished()).isLessThanOrEqualTo(3);
    assertThat(day).allMatch(file -> file.fileSizeInBytes() <= TARGET);
    // The smallest file of all is rewritten more often, at no cost to speak of.
    assertThat(rewritten).isLessThan(5 * MergePolicy.bytes(day) + 2000L * 20_000);
    if (2000L * commitBytes > TARGET) {
      assertThat(MergePolicy.bytes(day.stream().filter(DataFileNames::isGathered).toList()))
          .isGreaterThanOrEqualTo(MergePolicy.bytes(day) - TARGET);
    }
  }

  @Test
  void rewritesTheFilesOfABulkLoadOnce() {
    long rewritten = 0;
    for (int commit = 0; commit < 400; commit++) {
      day.add(file(2 << 20, ""));
      rewritten += mergeAll(Day.FILLING);
    }
    rewritten += mergeAll(Day.QUIET);

    assertThat(rewritten).isEqualTo(400L * (2 << 20));
    assertThat(day).hasSize(16).allMatch(DataFileNames::isGathered);
  }

  @Test
  void leavesALargeFileAloneForALateRow() {
    assertThat(policy.next(List.of(file(20 << 20, ""), file(2_000, "")), Day.QUIET)).isEmpty();
  }

  @Test
  void neverMixesAGatheredFileAgain() {
    assertThat(policy.next(List.of(file(2_000, ".streams"), file(2_000, "")), Day.QUIET)).isEmpty();
  }

  private long mergeAll(Day state) {
    long rewritten = 0;
    for (List<DataFile> group = policy.next(day, state);
        !group.isEmpty();
        group = policy.next(day, state)) {
      assertThat(group).hasSizeGreaterThan(1);
      day.removeAll(group);
      int ranges = policy.outputs(group).ranges();
      for (int range = 0; range < ranges; range++) {
        day.add(file(MergePolicy.bytes(group) / ranges, ranges > 1 ? ".streams" : ""));
      }
      rewritten += MergePolicy.bytes(group);
    }
    return rewritten;
  }

  private long unfinished() {
    return day.stream().filter(policy::isUnfinished).count();
  }

  private static DataFile file(long bytes, String mark) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(UUID.randomUUID() + mark + ".parquet")
        .withFileSizeInBytes(bytes)
        .withRecordCount(1)
        .build();
  }
}
