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

class MergePolicyTest {
  private static final long TARGET = 64 << 20;

  @ParameterizedTest
  @ValueSource(ints = {2_000, 100_000, 6_000_000})
  void keepsADayAtFewFilesAndRewritesEachByteFewTimes(int commitBytes) {
    MergePolicy policy = new MergePolicy(TARGET);
    List<DataFile> day = new ArrayList<>();
    long rewritten = 0;
    for (int commit = 0; commit < 2000; commit++) {
      day.add(file(commitBytes));
      rewritten += mergeAll(policy, day, Day.GROWING);
      assertThat(small(day)).isLessThan(4 * 8);
    }
    rewritten += mergeAll(policy, day, Day.QUIET);

    assertThat(small(day)).isLessThanOrEqualTo(3);
    assertThat(day).allMatch(file -> file.fileSizeInBytes() <= TARGET);
    assertThat(MergePolicy.bytes(day)).isEqualTo(2000L * commitBytes);
    // The smallest file of all is rewritten more often, at no cost to speak of.
    assertThat(rewritten).isLessThan(5 * MergePolicy.bytes(day) + 2000L * 20_000);
  }

  @Test
  void leavesALargeFileAloneForALateRow() {
    assertThat(new MergePolicy(TARGET).next(List.of(file(20 << 20), file(2_000)), Day.QUIET))
        .isEmpty();
  }

  private static long mergeAll(MergePolicy policy, List<DataFile> day, Day state) {
    long rewritten = 0;
    for (List<DataFile> group = policy.next(day, state);
        !group.isEmpty();
        group = policy.next(day, state)) {
      assertThat(group).hasSizeGreaterThan(1);
      day.removeAll(group);
      day.add(file(MergePolicy.bytes(group)));
      rewritten += MergePolicy.bytes(group);
    }
    return rewritten;
  }

  private static long small(List<DataFile> day) {
    return day.stream().filter(file -> file.fileSizeInBytes() < TARGET / 2).count();
  }

  private static DataFile file(long bytes) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(UUID.randomUUID() + ".parquet")
        .withFileSizeInBytes(bytes)
        .withRecordCount(1)
        .build();
  }
}
