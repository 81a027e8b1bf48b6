package org.siglake.datafile.parquet;

import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.io.api.Binary;

/** Parquet's own bloom filters over whole values, which other engines know how to use. */
public final class ParquetBlooms {
  private static final double FALSE_POSITIVES = 0.01;

  private ParquetBlooms() {}

  /** For a column of text that has at most so many different values. */
  public static BloomFilter of(ColumnValues texts, int distinctValues) {
    BloomFilter bloom =
        new BlockSplitBloomFilter(
            BlockSplitBloomFilter.optimalNumOfBits(distinctValues, FALSE_POSITIVES) / Byte.SIZE);
    for (int row = 0; row < texts.size(); row++) {
      if (!texts.isNull(row)) {
        bloom.insertHash(
            bloom.hash(
                Binary.fromReusedByteArray(
                    texts.bytes(), texts.start(row), texts.end(row) - texts.start(row))));
      }
    }
    return bloom;
  }
}
