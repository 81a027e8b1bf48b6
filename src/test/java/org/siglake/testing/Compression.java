package org.siglake.testing;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;

/** Compresses request bodies. */
public final class Compression {
  private Compression() {}

  public static byte[] gzip(byte[] bytes) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }

  public static byte[] zstd(byte[] bytes) {
    return Zstd.compress(bytes);
  }

  public static byte[] zlib(byte[] bytes) {
    return deflate(bytes, new Deflater());
  }

  public static byte[] rawDeflate(byte[] bytes) {
    return deflate(bytes, new Deflater(Deflater.DEFAULT_COMPRESSION, true));
  }

  /** Compresses each half by itself, and joins the results. */
  public static byte[] inTwoMembers(byte[] bytes, UnaryOperator<byte[]> compress) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.writeBytes(compress.apply(Arrays.copyOf(bytes, bytes.length / 2)));
    joined.writeBytes(compress.apply(Arrays.copyOfRange(bytes, bytes.length / 2, bytes.length)));
    return joined.toByteArray();
  }

  private static byte[] deflate(byte[] bytes, Deflater deflater) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(compressed, deflater)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }
}
