package org.siglake.datafile.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** An open Iceberg stream, as the file that Parquet's writer asks for. Not thread-safe. */
public final class ParquetOutput extends PositionOutputStream implements OutputFile {
  private final org.apache.iceberg.io.PositionOutputStream stream;
  private final ByteArrayOutputStream end = new ByteArrayOutputStream();
  private final PageChecksums checksums = new PageChecksums();
  private OutputStream target;
  private boolean inPages;

  public ParquetOutput(org.apache.iceberg.io.PositionOutputStream stream) {
    this.stream = stream;
    this.target = stream;
  }

  /** Has the writer write the pages of a row group, and notes how each starts. */
  public void writePages(ParquetFileWriter writer, ColumnChunkPageWriteStore pages)
      throws IOException {
    checksums.startPages(getPos());
    inPages = true;
    pages.flushToFileWriter(writer);
    inPages = false;
    checksums.endPages();
  }

  /** Has the writer end the file, and adds the checksums to that end. */
  public void end(ParquetFileWriter writer, Map<String, String> properties) throws IOException {
    target = end;
    writer.end(properties);
    byte[] bytes = end.toByteArray();
    long offset = stream.getPos();
    stream.write(
        FooterChecksum.addTo(
            bytes, offset, chunks -> List.of(checksums.entry(chunks, bytes, offset))));
  }

  @Override
  public long getPos() throws IOException {
    return stream.getPos() + end.size();
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    target.write(bytes, offset, length);
    if (inPages) {
      checksums.add(bytes, offset, offset + length, getPos());
    }
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return this;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return this;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
