package org.siglake.datafile.write;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.lucene.util.StringHelper;
import org.siglake.json.MemberSplitter;
import org.siglake.mapping.AttributeStatistics;
import org.siglake.mapping.DocMapping;

/**
 * The attributes of some rows from all over a file that is about to be written, by which its
 * streams and its private columns are chosen. Not thread-safe.
 */
final class AttributeSample {
  static final int ROWS = 2048;

  private static final int PARSED_ROWS = 512;
  private static final int MAX_BYTES = 4 * 1024 * 1024;
  private static final int MAX_ROW_BYTES = 64 * 1024;
  private static final int MAX_FAMILIES = 256;

  /** Values of which a greater share is different are ids. */
  static final double MOST_DISTINCT = 0.8;

  /** So many streams cost a row group next to nothing. */
  private static final int FEW_STREAMS = 256;

  private final List<byte[]> rows = new ArrayList<>();
  private int bytes;
  private int offered;
  private int keptOneIn = 1;

  /** The members of one family: for each row a hash of them, and their size in all rows. */
  private static final class Family {
    final String name;
    final long[] hashes;
    int bytes;

    Family(String name, int rows) {
      this.name = name;
      this.hashes = new long[rows];
    }
  }

  /** Which of so many rows to take. They are uneven, or a log's own rhythm could hide some. */
  static int[] ranks(int rows) {
    Random random = new Random(rows);
    int stride = Math.max(1, rows / ROWS);
    return IntStream.range(0, Math.min(ROWS, rows))
        .map(i -> i * stride + random.nextInt(stride))
        .toArray();
  }

  /** Of large rows it keeps ever fewer, so that those of the last place count as the first do. */
  void add(VectorSchemaRoot batch, int row) {
    VarCharVector attributes = (VarCharVector) batch.getVector(DocMapping.ATTRIBUTES);
    if (attributes == null
        || attributes.getValueLength(row) > MAX_ROW_BYTES
        || offered++ % keptOneIn != 0) {
      return;
    }
    rows.add(requireNonNullElse(attributes.get(row), new byte[0]));
    bytes += attributes.getValueLength(row);
    if (bytes > MAX_BYTES) {
      for (int odd = rows.size() / 2 * 2 - 1; odd > 0; odd -= 2) {
        bytes -= rows.remove(odd).length;
      }
      keptOneIn *= 2;
    }
  }

  private static boolean repeat(int distinct, int rows) {
    return distinct <= MOST_DISTINCT * rows;
  }

  AttributeStatistics statistics() {
    AttributeStatistics statistics = new AttributeStatistics();
    // A part will do, and parsing them all would cost the drain a twentieth of its time.
    int step = Math.max(1, rows.size() / PARSED_ROWS);
    for (int row = 0; row < rows.size(); row += step) {
      statistics.add(rows.get(row), 0, rows.get(row).length);
    }
    return statistics;
  }

  /**
   * The {@linkplain MemberSplitter families} of attributes that make a row's stream. They are taken
   * by size: the first that repeats, and then those that hardly make the streams more.
   */
  Set<String> streamFamilies() {
    Set<String> chosen = new HashSet<>();
    long[] streams = new long[rows.size()];
    int count = 1;
    for (Family family : families()) {
      long[] joined = new long[rows.size()];
      for (int row = 0; row < joined.length; row++) {
        joined[row] = 31 * streams[row] + family.hashes[row];
      }
      int distinct = distinct(joined);
      if (repeat(distinct, rows.size())
          && (count == 1 || distinct <= Math.max(FEW_STREAMS, count + count / 4))) {
        chosen.add(family.name);
        streams = joined;
        count = distinct;
      }
    }
    return chosen;
  }

  private static int distinct(long[] values) {
    long[] sorted = values.clone();
    Arrays.sort(sorted);
    int count = 0;
    for (int i = 0; i < sorted.length; i++) {
      count += i > 0 && sorted[i] == sorted[i - 1] ? 0 : 1;
    }
    return count;
  }

  /** The largest first. */
  private List<Family> families() {
    Map<String, Family> families = new HashMap<>();
    MemberSplitter splitter = new MemberSplitter(family -> true);
    for (int i = 0; i < rows.size(); i++) {
      int row = i;
      byte[] json = rows.get(row);
      splitter.split(
          json,
          0,
          json.length,
          (name, chosen, start, end) -> {
            if (families.size() < MAX_FAMILIES || families.containsKey(name)) {
              Family family = families.computeIfAbsent(name, key -> new Family(key, rows.size()));
              family.hashes[row] += StringHelper.murmurhash3_x86_32(json, start, end - start, 0);
              family.bytes += end - start;
            }
          });
    }
    return families.values().stream()
        .sorted(
            Comparator.comparingInt((Family family) -> -family.bytes)
                .thenComparing(family -> family.name))
        .toList();
  }
}
