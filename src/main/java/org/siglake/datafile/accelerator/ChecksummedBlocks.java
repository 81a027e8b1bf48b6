package org.siglake.datafile.accelerator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.lucene.store.ByteArrayDataInput;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.parquet.ZstdCodec;

/**
 * The form of every part of an accelerator that is read on its own: its bytes, often a zstd frame,
 * and then their CRC-32C, big-endian. The stored directory calls each a <em>piece</em>.
 */
public final class ChecksummedBlocks {
  static final int CHECKSUM_BYTES = Integer.BYTES;

  private static final int LEVEL = 3;

  private ChecksummedBlocks() {}

  static byte[] seal(byte[] content) {
    return ByteBuffer.allocate(content.length + CHECKSUM_BYTES)
        .put(content)
        .putInt(checksum(content, content.length))
        .array();
  }

  static byte[] compress(byte[] content) {
    return seal(Zstd.compress(content, LEVEL));
  }

  /** The content of a sealed piece. */
  public static ByteBuffer open(byte[] piece) throws IOException {
    int length = piece.length - CHECKSUM_BYTES;
    if (length <= 0 || ByteBuffer.wrap(piece).getInt(length) != checksum(piece, length)) {
      throw new IOException("The checksum of an accelerator does not match");
    }
    return ByteBuffer.wrap(piece, 0, length);
  }

  static byte[] decompress(byte[] piece) throws IOException {
    int length = open(piece).remaining();
    long size = Zstd.getFrameContentSize(piece, 0, length);
    if (size < 0 || size > (1024L + length) * 1024) {
      throw new IOException("An accelerator claims to be far larger than any compresses to");
    }
    byte[] content = new byte[Math.toIntExact(size)];
    ZstdCodec.decompress(piece, 0, length, content, content.length);
    return content;
  }

  /** Reads the length of something that lies within the rest of a piece. */
  static int readLength(ByteArrayDataInput piece) throws IOException {
    int length = piece.readVInt();
    if (length < 0 || length > piece.length() - piece.getPosition()) {
      throw new IOException("A length in an accelerator reaches past its end");
    }
    return length;
  }

  /** Appends a text after its length. */
  static ByteBuilder appendText(ByteBuilder piece, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return piece.appendVarint(bytes.length).append(bytes);
  }

  static String readText(ByteArrayDataInput piece) throws IOException {
    byte[] text = new byte[readLength(piece)];
    piece.readBytes(text, 0, text.length);
    return new String(text, UTF_8);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }
}
