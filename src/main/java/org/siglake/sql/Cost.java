package org.siglake.sql;

import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.siglake.sql.plan.scan.ScanPlan;
import org.springframework.util.unit.DataSize;

/**
 * What a query is expected to take, from its plan alone. A table counts once for each mention.
 *
 * @param estimatedBytesScanned the size of the files and the buffered rows that pruning left
 * @param estimatedRuntimeSeconds those bytes at a nominal rate
 * @param exact whether the rows were counted, rather than bounded as buffered ones are
 */
public record Cost(
    long estimatedBytesScanned,
    long estimatedRowsProcessed,
    double estimatedRuntimeSeconds,
    String complexityClass,
    boolean exact,
    long filesConsidered,
    long filesToScan,
    List<String> warnings) {
  private static final double BYTES_PER_SECOND = DataSize.ofMegabytes(200).toBytes();

  public static Cost of(Collection<ScanPlan> scans, List<String> warnings) {
    return of(
        scans,
        sum(scans, scan -> scan.buffer().bytes()),
        sum(scans, scan -> scan.buffer().maxRowCount()),
        warnings);
  }

  /** For an engine that does not read the buffered rows. */
  public static Cost ofFiles(Collection<ScanPlan> scans, List<String> warnings) {
    return of(scans, 0, 0, warnings);
  }

  private static Cost of(
      Collection<ScanPlan> scans, long bufferedBytes, long bufferedRows, List<String> warnings) {
    long bytes = sum(scans, ScanPlan::fileBytes) + bufferedBytes;
    double seconds = Math.round(bytes / BYTES_PER_SECOND * 1000) / 1000.0;
    return new Cost(
        bytes,
        sum(scans, ScanPlan::fileRows) + bufferedRows,
        seconds,
        complexityClass(seconds),
        bufferedRows == 0,
        sum(scans, scan -> scan.view().files().size()),
        sum(scans, scan -> scan.files().size()),
        warnings);
  }

  Cost withWarnings(List<String> more) {
    return new Cost(
        estimatedBytesScanned,
        estimatedRowsProcessed,
        estimatedRuntimeSeconds,
        complexityClass,
        exact,
        filesConsidered,
        filesToScan,
        Stream.concat(warnings.stream(), more.stream()).toList());
  }

  private static String complexityClass(double seconds) {
    if (seconds < 1) {
      return "small";
    }
    if (seconds < 10) {
      return "medium";
    }
    return seconds < 60 ? "large" : "huge";
  }

  private static long sum(Collection<ScanPlan> scans, ToLongFunction<ScanPlan> figure) {
    return scans.stream().mapToLong(figure).sum();
  }
}
