package org.siglake.datafile;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** An open Iceberg stream, as the file that Parquet's writer asks for. Not thread-safe. */
final class ParquetOutput extends PositionOutputStream implements OutputFile {
  private final org.apache.iceberg.io.PositionOutputStream stream;
  private final ByteArrayOutputStream end = new ByteArrayOutputStream();
  private OutputStream target;

  ParquetOutput(org.apache.iceberg.io.PositionOutputStream stream) {
    this.stream = stream;
    this.target = stream;
  }

  /** Has the writer end the file, and gives that end its {@link FooterChecksum}. */
  void end(ParquetFileWriter writer, Map<String, String> properties) throws IOException {
    target = end;
    writer.end(properties);
    stream.write(FooterChecksum.addTo(end.toByteArray(), stream.getPos()));
  }

  @Override
  public long getPos() throws IOException {
    return stream.getPos() + end.size();
  }

  @Override
  public void write(int value) throws IOException {
    target.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    target.write(bytes, offset, length);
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
