package org.siglake.datafile;

import java.io.IOException;
import org.apache.iceberg.DataFile;

/** Rows of one day in the form of a data file, which exists only on the heap. */
public record IndexedRows(DataFile file, FileIndex index) {
  /** Fills a writer with the rows. */
  public interface Source {
    void addTo(DataFileWriter writer) throws IOException;
  }
}
