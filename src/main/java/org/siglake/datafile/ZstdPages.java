package org.siglake.datafile;

import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses Parquet pages. Parquet's own codecs would bring all of Hadoop. Not thread-safe. */
final class ZstdPages implements BytesInputCompressor {
  private static final int LEVEL = 3;

  private final ZstdCompressCtx context = new ZstdCompressCtx().setLevel(LEVEL);

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(page.size())];
    page.toInputStream().readNBytes(bytes, 0, bytes.length);
    return BytesInput.from(context.compress(bytes));
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public void release() {
    context.close();
  }
}
