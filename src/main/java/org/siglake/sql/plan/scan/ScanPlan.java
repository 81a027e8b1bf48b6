package org.siglake.sql.plan.scan;

import com.google.common.collect.Streams;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.siglake.freshness.BufferedRows;
import org.siglake.freshness.TableView;
import org.siglake.mapping.TimeRange;

/**
 * What one reference to a table has to read.
 *
 * @param reads of the files that pruning left, those that matter most first
 */
public record ScanPlan(TableView view, List<FileRead> reads, BufferedRows buffer) {

  /** Leaves out the files and the buffered rows on which a filter cannot hold. */
  public static ScanPlan of(TableView view, Expression filter) {
    InclusiveMetricsEvaluator evaluator = new InclusiveMetricsEvaluator(view.schema(), filter);
    // With the newest file first, "the newest n rows" can skip most of the others.
    List<FileRead> reads =
        view.files().stream()
            .filter(evaluator::eval)
            .map(file -> FileRead.whole(file, view))
            .sorted(
                Comparator.comparingLong((FileRead read) -> read.source().times().maxMicros())
                    .reversed())
            .toList();
    TimeRange range = TimeBounds.of(filter, view.mapping().timestampField());
    return new ScanPlan(view, reads, view.buffer(range));
  }

  /** With other reads, and only the buffered rows that may lie in a range. */
  public ScanPlan with(List<FileRead> chosen, TimeRange range) {
    return new ScanPlan(view, chosen, range.equals(TimeRange.ALL) ? buffer : buffer.within(range));
  }

  /** With the buffered rows among its reads, if they are worth narrowing. */
  public ScanPlan withIndexedBuffer() {
    BufferedRows.Split split = buffer.split();
    return new ScanPlan(
        view,
        Stream.concat(split.indexed().stream().map(FileRead::buffered), reads.stream()).toList(),
        split.rest());
  }

  /** The buffered rows that are not among its reads, a batch at a time. It maps them all. */
  public List<FileRead> bufferReads() {
    return Streams.stream(buffer.eachBatch()).map(FileRead::buffered).toList();
  }

  public List<DataFile> files() {
    return reads.stream().flatMap(read -> read.file().stream()).toList();
  }

  /** The files that the engine opens itself. */
  public Stream<DataFile> engineFiles() {
    return reads.stream()
        .filter(read -> !(read.part() instanceof FileRead.Part.Picked))
        .flatMap(read -> read.file().stream());
  }

  public Map<FileRead.Shape, List<FileRead>> readsByShape() {
    return reads.stream()
        .collect(Collectors.groupingBy(FileRead::shape, LinkedHashMap::new, Collectors.toList()));
  }

  public long fileRows() {
    return reads.stream().mapToLong(FileRead::rows).sum();
  }

  public long fileBytes() {
    return reads.stream().mapToLong(FileRead::bytes).sum();
  }

  /** The buffer is one, and so are the files that are read whole and have one shape. */
  long sources() {
    return (buffer.maxRowCount() > 0 ? 1 : 0)
        + reads.stream().map(read -> List.of(read.shape(), read.part())).distinct().count();
  }
}
