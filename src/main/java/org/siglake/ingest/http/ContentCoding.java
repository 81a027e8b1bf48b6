package org.siglake.ingest.http;

import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyDialect;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;

/** The compressions in which a body may arrive. */
public enum ContentCoding {
  GZIP,
  ZSTD,
  DEFLATE,
  SNAPPY,
  LZ4;

  private static final int BUFFER_BYTES = 32 * 1024;

  /** 32 MiB: a frame names the memory that its decoder must set aside. */
  private static final int ZSTD_MAX_WINDOW_LOG = 25;

  /** Snappy's compressors look back this far. */
  private static final int SNAPPY_WINDOW_BYTES = 64 * 1024;

  private static final int SNAPPY_SIGNATURE_BYTES = 10;

  /** The codings that a {@code Content-Encoding} header lists, in the order to undo them. */
  static List<ContentCoding> ofHeader(@Nullable String header) {
    List<ContentCoding> codings = new ArrayList<>();
    for (String name : requireNonNullElse(header, "").split(",", -1)) {
      switch (name.strip().toLowerCase(Locale.ROOT)) {
        case "", "identity" -> {}
        case "gzip", "x-gzip" -> codings.add(0, GZIP);
        case "zstd" -> codings.add(0, ZSTD);
        case "deflate", "zlib" -> codings.add(0, DEFLATE);
        case "snappy", "x-snappy-framed" -> codings.add(0, SNAPPY);
        case "lz4" -> codings.add(0, LZ4);
        default -> throw unsupported(header);
      }
    }
    if (codings.size() > 2) {
      throw unsupported(header);
    }
    return codings;
  }

  public InputStream decode(InputStream compressed) throws IOException {
    InputStream in = new BufferedInputStream(compressed, BUFFER_BYTES);
    return switch (this) {
      // The JDK's own stream stops in silence at a member that is cut short or slow to arrive.
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setInputStream(in)
              .setDecompressConcatenated(true)
              .get();
      case ZSTD -> new ZstdInputStreamNoFinalizer(in).setLongMax(ZSTD_MAX_WINDOW_LOG);
      case DEFLATE -> inflate(in);
      case SNAPPY -> unsnap(in);
      case LZ4 -> new FramedLZ4CompressorInputStream(in, true);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** HTTP's "deflate" means the zlib format, but some clients leave its header out. */
  private static InputStream inflate(InputStream in) throws IOException {
    in.mark(2);
    int header = in.read() << 8 | in.read();
    in.reset();
    boolean zlib = (header & 0x0f00) == 0x0800 && header % 31 == 0;
    return new InflaterInputStream(in, new Inflater(!zlib), BUFFER_BYTES) {
      @Override
      public void close() throws IOException {
        inf.end();
        super.close();
      }
    };
  }

  /** Under the one name, some senders use the framed format and others a bare block. */
  private static InputStream unsnap(InputStream in) throws IOException {
    in.mark(SNAPPY_SIGNATURE_BYTES);
    byte[] start = in.readNBytes(SNAPPY_SIGNATURE_BYTES);
    in.reset();
    return FramedSnappyCompressorInputStream.matches(start, start.length)
        ? new FramedSnappyCompressorInputStream(
            in, SNAPPY_WINDOW_BYTES, FramedSnappyDialect.STANDARD)
        : new SnappyCompressorInputStream(in, SNAPPY_WINDOW_BYTES);
  }

  private static SiglakeException unsupported(@Nullable String header) {
    return ErrorCode.UNSUPPORTED_ENCODING.error(
        "Cannot read Content-Encoding \"%s\": use gzip, zstd, deflate, snappy or lz4.", header);
  }
}
