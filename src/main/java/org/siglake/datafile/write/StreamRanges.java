package org.siglake.datafile.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarCharVector;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.GroupCounts;
import org.siglake.datafile.parquet.Footer;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.FieldType;

/**
 * Deals the rows of a merge into files by ranges of one tag, with about as many rows in each. Like
 * streams then lie together: they compress better, and a query for one skips the other files. Not
 * thread-safe.
 */
final class StreamRanges {
  /** The tag that names the service, in a table like {@code events}. */
  private static final String SOURCE = "source";

  private final String tag;

  /** The first value of each range but the first, which also takes the nulls. */
  private final byte[][] starts;

  private final ByteBuilder value = new ByteBuilder();

  private StreamRanges(String tag, List<byte[]> starts) {
    this.tag = tag;
    this.starts = starts.toArray(byte[][]::new);
  }

  /** At most so many ranges, and just one if no tag has values that the files have counted. */
  static StreamRanges of(List<StoredFile> files, FileLayout layout, int ranges) {
    String best = SOURCE;
    SortedMap<byte[], Long> most = new TreeMap<>(Arrays::compareUnsigned);
    for (String tag : ranges > 1 ? layout.mapping().tagFields() : List.<String>of()) {
      if (layout.mapping().declares(tag, FieldType.TEXT)) {
        SortedMap<byte[], Long> counts = counts(files, layout.schema().findField(tag));
        if (tag.equals(SOURCE) && counts.size() >= ranges) {
          return new StreamRanges(tag, starts(counts, ranges));
        }
        if (counts.size() > most.size()) {
          best = tag;
          most = counts;
        }
      }
    }
    return new StreamRanges(best, starts(most, ranges));
  }

  int size() {
    return starts.length + 1;
  }

  /** The rows of each range, in the order that they have. */
  List<RowSelection> deal(RowSelection rows) {
    if (size() == 1) {
      return List.of(rows);
    }
    List<VarCharVector> tags =
        rows.batches().stream().map(batch -> (VarCharVector) batch.getVector(tag)).toList();
    long[][] places = new long[size()][rows.size()];
    int[] counts = new int[size()];
    for (long place : rows.places()) {
      ArrowBatches.copyValue(tags.get(RowSelection.batch(place)), RowSelection.row(place), value);
      int range = 0;
      while (range < starts.length
          && Arrays.compareUnsigned(
                  starts[range], 0, starts[range].length, value.array(), 0, value.length())
              <= 0) {
        range++;
      }
      places[range][counts[range]++] = place;
    }
    return IntStream.range(0, size())
        .mapToObj(range -> rows.with(Arrays.copyOf(places[range], counts[range])))
        .toList();
  }

  /** A value starts a range if most of its rows would lie beyond the fair end of the one before. */
  private static List<byte[]> starts(SortedMap<byte[], Long> counts, int ranges) {
    List<byte[]> starts = new ArrayList<>();
    long left = counts.values().stream().mapToLong(Long::longValue).sum();
    long taken = 0;
    for (Map.Entry<byte[], Long> entry : counts.entrySet()) {
      if (taken > 0 && taken + entry.getValue() / 2 > left / (ranges - starts.size())) {
        starts.add(entry.getKey());
        left -= taken;
        taken = 0;
      }
      taken += entry.getValue();
    }
    return starts;
  }

  /** None if most rows lie in row groups that have too many values to count. */
  private static SortedMap<byte[], Long> counts(List<StoredFile> files, NestedField tag) {
    SortedMap<byte[], Long> sums = new TreeMap<>(Arrays::compareUnsigned);
    long balance = 0;
    for (StoredFile file : files) {
      for (Footer.RowGroup group : file.footer().rowGroups()) {
        Optional<GroupCounts> counts = read(file, group, tag);
        balance += counts.isPresent() ? group.rows() : -group.rows();
        counts
            .map(GroupCounts::byValue)
            .orElse(Map.of())
            .forEach((value, rows) -> sums.merge(value.getBytes(UTF_8), (long) rows, Long::sum));
      }
    }
    if (balance < 0) {
      sums.clear();
    }
    return sums;
  }

  private static Optional<GroupCounts> read(
      StoredFile file, Footer.RowGroup group, NestedField tag) {
    Accelerator counts = file.accelerator(GroupCounts.KIND, group, tag.fieldId());
    try {
      return counts == null
          ? Optional.empty()
          : Optional.of(file.withRanges(ranges -> GroupCounts.read(counts, group.rows(), ranges)));
    } catch (IOException damaged) {
      return Optional.empty();
    }
  }
}
