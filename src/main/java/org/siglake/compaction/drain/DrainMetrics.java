package org.siglake.compaction.drain;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.siglake.mapping.mapper.MappedRows.Misfits;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;

/** The drain's counters. Rows count when their commit has succeeded, so that none counts twice. */
@RoleComponent(Roles.COMPACTOR)
final class DrainMetrics {
  private final Counter commits;
  private final Counter rows;
  private final Counter rejected;
  private final Counter unconverted;
  private final Counter arrivalTimes;
  private final Counter strictResidual;
  final Counter unresolved;
  final Counter failures;
  final Counter damaged;

  DrainMetrics(MeterRegistry registry) {
    commits = registry.counter("siglake.compactor.commits");
    rows = registry.counter("siglake.compactor.committed.rows");
    rejected = registry.counter("siglake.compactor.rejected.documents");
    unconverted = registry.counter("siglake.compactor.unconverted.values");
    arrivalTimes = registry.counter("siglake.compactor.arrival.time.rows");
    strictResidual = registry.counter("siglake.compactor.strict.residual.rows");
    unresolved = registry.counter("siglake.compactor.index.unresolved");
    failures = registry.counter("siglake.compactor.failures");
    damaged = registry.counter("siglake.compactor.damaged.segments");
  }

  void committed(List<DataFile> files, List<DataFile> rejectedFiles, Misfits misfits) {
    commits.increment();
    rows.increment(files.stream().mapToDouble(DataFile::recordCount).sum());
    rejected.increment(rejectedFiles.stream().mapToDouble(DataFile::recordCount).sum());
    unconverted.increment((double) misfits.unconvertedValues());
    arrivalTimes.increment((double) misfits.arrivalTimes());
    strictResidual.increment((double) misfits.strictResidualRows());
  }
}
