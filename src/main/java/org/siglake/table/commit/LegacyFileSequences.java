package org.siglake.table.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.siglake.datafile.write.DataFileNames;
import org.siglake.table.TableState;

/**
 * Gives {@code _seq} to the rows of the files that do not store it. Those files take their numbers
 * in the order of their commits, and pass over the numbers of the ones that are gone, which a table
 * property lists as {@code FIRST-END} with commas between. So a row keeps its number whichever
 * files are merged or removed. Immutable.
 */
public final class LegacyFileSequences {
  private static final String TAKEN = "siglake.seq-taken.v1";

  /** A watermark, so that of two commits that add to the property only one applies. */
  private static final String CHANGES = "seq-taken";

  private final TableState table;
  private final RangeSet<Long> taken = TreeRangeSet.create();
  private final Map<String, Long> firstSeqs = new HashMap<>();

  /** Takes all of a table's files. */
  public LegacyFileSequences(TableState table, List<DataFile> files) {
    this.table = table;
    for (String range :
        Splitter.on(',').omitEmptyStrings().split(table.property(TAKEN).orElse(""))) {
      List<Long> ends = Splitter.on('-').splitToStream(range).map(Long::valueOf).toList();
      taken.add(Range.closedOpen(ends.get(0), ends.get(1)));
    }
    long next = 1;
    for (DataFile file : inOrder(files)) {
      while (taken.intersects(numbers(next, file))) {
        Range<Long> gone = taken.subRangeSet(Range.atLeast(next)).asRanges().iterator().next();
        next = gone.upperEndpoint();
      }
      firstSeqs.put(file.location(), next);
      next += file.recordCount();
    }
  }

  public static boolean covers(DataFile file) {
    return !DataFileNames.hasHiddenColumns(file);
  }

  public long firstSeq(DataFile file) {
    return requireNonNull(firstSeqs.get(file.location()), file.location());
  }

  public int size() {
    return firstSeqs.size();
  }

  /** The same change, which also records the numbers of the files that it removes. */
  Rewrite recordedIn(Rewrite rewrite) {
    RangeSet<Long> after = TreeRangeSet.create(taken);
    rewrite.removed().stream()
        .filter(file -> firstSeqs.containsKey(file.location()))
        .forEach(file -> after.add(numbers(firstSeq(file), file)));
    Map<String, String> properties = new HashMap<>(rewrite.properties());
    properties.put(
        TAKEN,
        after.asRanges().stream()
            .map(range -> range.lowerEndpoint() + "-" + range.upperEndpoint())
            .collect(Collectors.joining(",")));
    Map<String, Long> watermarks = new HashMap<>(rewrite.watermarks());
    watermarks.put(CHANGES, table.watermark(CHANGES) + 1);
    return new Rewrite(
        rewrite.removed(), rewrite.added(), watermarks, properties, rewrite.sequence());
  }

  private List<DataFile> inOrder(List<DataFile> files) {
    return files.stream()
        .filter(LegacyFileSequences::covers)
        .sorted(
            Comparator.comparing(DataFile::fileSequenceNumber)
                .thenComparingLong(file -> table.times(file).minMicros())
                .thenComparingLong(file -> table.times(file).maxMicros())
                .thenComparing(DataFile::location))
        .toList();
  }

  private static Range<Long> numbers(long first, DataFile file) {
    return Range.closedOpen(first, first + file.recordCount());
  }
}
