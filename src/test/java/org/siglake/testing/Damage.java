package org.siglake.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** What a failing disk does to a file. */
public final class Damage {
  private Damage() {}

  public static void flipBit(Path file, long position, int bit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[(int) position] ^= (byte) (1 << bit);
    Files.write(file, bytes);
  }

  public static void truncate(Path file, long length) throws IOException {
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) length));
  }

  /** No damage: the segment as a later release might write it. Returns its bytes. */
  public static byte[] giveNewerVersion(Path segment) throws IOException {
    byte[] bytes = Files.readAllBytes(segment);
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(8, 3);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, 56);
    header.putInt(56, (int) checksum.getValue());
    Files.write(segment, bytes);
    return bytes;
  }
}
