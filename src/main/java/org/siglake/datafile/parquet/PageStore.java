package org.siglake.datafile.parquet;

import java.io.IOException;
import org.apache.commons.io.function.IOFunction;
import org.apache.parquet.format.PageHeader;
import org.siglake.bytes.ByteBuilder;

/** Where the pages of one column of a file lie once they are decompressed. For one thread. */
public interface PageStore {
  /** Nobody may change it. */
  record Page(PageHeader header, ByteBuilder plain) {}

  /**
   * The page at an offset of the file, which is valid until the next is asked for.
   *
   * @param reader decompresses it into a builder
   */
  Page page(long offset, IOFunction<ByteBuilder, Page> reader) throws IOException;

  /** One that puts each page in the place of the last. */
  static PageStore ofOnePage() {
    ByteBuilder plain = new ByteBuilder();
    return (offset, reader) -> reader.apply(plain);
  }
}
