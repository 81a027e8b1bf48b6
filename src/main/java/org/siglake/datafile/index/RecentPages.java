package org.siglake.datafile.index;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.util.Set;
import org.apache.commons.io.function.IOFunction;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.parquet.PageStore;
import org.siglake.datafile.parquet.PageStore.Page;

/**
 * The last few pages that queries have decompressed. A search reads a page to settle its filter and
 * again to fetch the row, and the next hundred rows mostly lie in the pages of the last.
 * Thread-safe.
 */
final class RecentPages {
  /** A reader that needs more is scanning, and is better served by one buffer. */
  private static final int MOST_OF_A_READER = 4;

  // Caffeine would turn a new page away in favour of those that have been read twice.
  private final Cache<Key, Page> pages;

  private record Key(String location, long offset) {}

  RecentPages(long maxBytes) {
    this.pages =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(maxBytes)
            .weigher((Key key, Page page) -> 512 + page.plain().array().length)
            .build();
  }

  /** For one reader of one column of a file. */
  PageStore store(String location) {
    return new PageStore() {
      private final PageStore own = PageStore.ofOnePage();
      private int added;

      @Override
      public Page page(long offset, IOFunction<ByteBuilder, Page> reader) throws IOException {
        Key key = new Key(location, offset);
        Page page = pages.getIfPresent(key);
        if (page == null && added++ < MOST_OF_A_READER) {
          page = reader.apply(new ByteBuilder());
          pages.put(key, page);
        }
        return page == null ? own.page(offset, reader) : page;
      }
    };
  }

  void forget(Set<String> locations) {
    pages.asMap().keySet().removeIf(key -> locations.contains(key.location()));
  }
}
