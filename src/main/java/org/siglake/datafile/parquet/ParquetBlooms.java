package org.siglake.datafile.parquet;

import java.util.HashSet;
import java.util.Set;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.io.api.Binary;
import org.siglake.datafile.column.ColumnSlice;
import org.siglake.datafile.column.ColumnValues;

/**
 * Builds Parquet's own bloom filter over the whole values of a chunk of text, which other engines
 * know how to use. Not thread-safe.
 */
public final class ParquetBlooms {
  private static final double FALSE_POSITIVES = 0.01;

  private final BloomFilter hasher = new BlockSplitBloomFilter(0);
  private final Set<Long> hashes = new HashSet<>();

  public void add(ColumnSlice slice) {
    ColumnValues texts = slice.expanded();
    for (int row = 0; row < texts.size(); row++) {
      if (!texts.isNull(row)) {
        int start = texts.start(row);
        hashes.add(
            hasher.hash(Binary.fromReusedByteArray(texts.bytes(), start, texts.end(row) - start)));
      }
    }
  }

  public BloomFilter build() {
    BloomFilter bloom =
        new BlockSplitBloomFilter(
            BlockSplitBloomFilter.optimalNumOfBits(hashes.size(), FALSE_POSITIVES) / Byte.SIZE);
    hashes.forEach(bloom::insertHash);
    return bloom;
  }
}
