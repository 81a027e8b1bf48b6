package org.siglake.table;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.siglake.datafile.WriteOptions;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.Promotion;

/**
 * What goes into new data files, and into every tenant's {@code events}.
 *
 * @param indexAtFlush whether a file gets its search accelerators at once, rather than when it is
 *     merged, unless its index says otherwise
 */
public record TableSettings(
    boolean indexAtFlush,
    boolean invertedIndex,
    List<Promotion> declaredPromotions,
    long maxRowGroupBytes,
    boolean parquetBlooms) {
  private static final int FLUSH_ZSTD_LEVEL = 1;
  private static final int REWRITE_ZSTD_LEVEL = 9;

  /** What a rewritten file gets. */
  public WriteOptions.Search search() {
    return invertedIndex
        ? WriteOptions.Search.FILTERS_AND_INVERTED_INDEX
        : WriteOptions.Search.FILTERS;
  }

  WriteOptions forFlush(IndexConfig config) {
    boolean indexed = requireNonNullElse(config.indexAtFlush(), indexAtFlush);
    return new WriteOptions(
        indexed ? search() : WriteOptions.Search.NOTHING,
        FLUSH_ZSTD_LEVEL,
        maxRowGroupBytes,
        parquetBlooms);
  }

  WriteOptions forRewrite() {
    return new WriteOptions(search(), REWRITE_ZSTD_LEVEL, maxRowGroupBytes, parquetBlooms);
  }
}
