package org.siglake.compaction.drain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.Pipeline;
import org.siglake.compaction.PipelineFixture;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.MappingSettings;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Segment;

class SlicedBatchTest extends PipelineFixture {
  @Test
  void writesEverySliceAndEveryReject() throws IOException {
    try (SlicedBatch batch = threeSlices()) {
      BatchWriter.Written written = batch.write();

      assertThat(written.files()).map(DataFile::recordCount).containsExactly(2L, 2L, 1L);
      assertThat(written.rejectedFiles()).map(DataFile::recordCount).containsExactly(2L, 2L, 1L);
    }
  }

  @Test
  void namesADamagedSegmentAndLeavesNoFileOfAnySlice() throws IOException {
    try (SlicedBatch batch = threeSlices()) {
      Path damaged = pipeline.segments("sealed").get(2);
      byte[] bytes = Files.readAllBytes(damaged);
      bytes[bytes.length - 20] ^= 1;
      Files.write(damaged, bytes);

      assertThatThrownBy(batch::write)
          .isInstanceOfSatisfying(
              BatchWriter.SegmentFault.class,
              fault -> assertThat(fault.segment.id().number()).isEqualTo(3));
      assertThat(pipeline.parquetFilesOnDisk()).hasSize(4);
      batch.discard();
      assertThat(pipeline.parquetFilesOnDisk()).isEmpty();
    }
  }

  private SlicedBatch threeSlices() throws IOException {
    for (int n = 0; n < 5; n++) {
      pipeline.send(Pipeline.row(n), Pipeline.reject(n));
    }
    TableState table = pipeline.table();
    TableState rejected =
        pipeline.indexes.find(TenantId.DEFAULT, IndexId.REJECTED_DOCUMENTS).orElseThrow();
    List<Segment> segments =
        pipeline.wal.sealedBacklog(Pipeline.LANE).ahead(table.frontier()).segments();
    return new SlicedBatch(
        segments,
        3,
        () ->
            new BatchWriter(
                pipeline.wal,
                pipeline.tableWriter,
                table,
                () -> rejected,
                new MappingSettings(false),
                Optional.empty(),
                new BatchWriter.Limits(1 << 20, 32)));
  }
}
