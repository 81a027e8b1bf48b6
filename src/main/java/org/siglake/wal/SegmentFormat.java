package org.siglake.wal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.siglake.mapping.EncodedRows;
import org.siglake.mapping.TimeRange;

/**
 * The bytes of a segment: a header, then frames. Numbers are little-endian, checksums CRC-32C.
 *
 * <pre>
 * header   0  "SIGLWAL\n"          frame   0  payload length (int)
 *          8  version (int)                4  rows (int)
 *         12  flags (int)                  8  earliest event, µs (long)
 *         16  created, ms (long)          16  latest event, µs (long)
 *         24  file length (long)          24  checksum of 0..23 and the payload (int)
 *         32  rows (long)                 28  payload: one Arrow IPC stream
 *         40  earliest event, µs (long)
 *         48  latest event, µs (long)
 *         56  checksum of 0..55 (int)
 * </pre>
 *
 * <p>Sealing fills in the header where it stands, so it needs no room on a full disk.
 */
final class SegmentFormat {
  static final int HEADER_BYTES = 60;
  static final int FRAME_HEADER_BYTES = 28;

  private static final long MAGIC = littleEndian("SIGLWAL\n".getBytes(US_ASCII)).getLong();
  private static final int VERSION = 1;
  private static final int URGENT = 1;

  private SegmentFormat() {}

  static ByteBuffer header(SegmentSummary summary) {
    byte[] bytes = new byte[HEADER_BYTES];
    return littleEndian(bytes)
        .putLong(MAGIC)
        .putInt(VERSION)
        .putInt(summary.urgent() ? URGENT : 0)
        .putLong(summary.created().toEpochMilli())
        .putLong(summary.length())
        .putLong(summary.rows())
        .putLong(summary.times().minMicros())
        .putLong(summary.times().maxMicros())
        .putInt(checksum(bytes, new byte[0]))
        .flip();
  }

  static ByteBuffer frameHeader(EncodedRows frame) {
    byte[] bytes = new byte[FRAME_HEADER_BYTES];
    return littleEndian(bytes)
        .putInt(frame.arrow().length)
        .putInt(frame.count())
        .putLong(frame.times().minMicros())
        .putLong(frame.times().maxMicros())
        .putInt(checksum(bytes, frame.arrow()))
        .flip();
  }

  /** Reads the header, or returns nothing if it is torn or damaged. */
  static Optional<SegmentSummary> readHeader(RandomAccessFile file, Path path) throws IOException {
    if (file.length() < HEADER_BYTES) {
      return Optional.empty();
    }
    byte[] bytes = read(file, 0, HEADER_BYTES);
    ByteBuffer header = littleEndian(bytes);
    boolean ours = header.getLong() == MAGIC;
    int version = header.getInt();
    if (ours && version != VERSION && version != 0) {
      throw new UnreadableSegmentException(
          path, "its version is " + version + ", which only a newer release can read");
    }
    SegmentSummary summary =
        new SegmentSummary(
            Instant.ofEpochMilli(header.getLong(16)),
            header.getLong(24),
            header.getLong(32),
            new TimeRange(header.getLong(40), header.getLong(48)),
            (header.getInt(12) & URGENT) != 0);
    boolean intact = ours && header.getInt(56) == checksum(bytes, new byte[0]);
    return intact ? Optional.of(summary) : Optional.empty();
  }

  /** Reads the frame at a position, or returns nothing unless an intact one lies before the end. */
  static Optional<EncodedRows> readFrame(RandomAccessFile file, long position, long end)
      throws IOException {
    long room = end - position - FRAME_HEADER_BYTES;
    if (room <= 0) {
      return Optional.empty();
    }
    byte[] bytes = read(file, position, FRAME_HEADER_BYTES);
    ByteBuffer header = littleEndian(bytes);
    int length = header.getInt();
    if (length <= 0 || length > room) {
      return Optional.empty();
    }
    byte[] payload = read(file, position + FRAME_HEADER_BYTES, length);
    EncodedRows frame =
        new EncodedRows(
            payload, header.getInt(), new TimeRange(header.getLong(), header.getLong()));
    return header.getInt() == checksum(bytes, payload) ? Optional.of(frame) : Optional.empty();
  }

  private static byte[] read(RandomAccessFile file, long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(position);
    file.readFully(bytes);
    return bytes;
  }

  /** Covers a header up to its last field, which is the checksum itself, and then a payload. */
  private static int checksum(byte[] header, byte[] payload) {
    CRC32C crc = new CRC32C();
    crc.update(header, 0, header.length - Integer.BYTES);
    crc.update(payload);
    return (int) crc.getValue();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
