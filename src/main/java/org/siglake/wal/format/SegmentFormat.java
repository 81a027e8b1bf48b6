package org.siglake.wal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.frame.FrameKeys;
import org.siglake.mapping.frame.FramePayload;

/**
 * The bytes of a segment: a header, then frames. Numbers are little-endian, checksums CRC-32C.
 *
 * <pre>
 * header   0  "SIGLWAL\n"          frame   0  payload length (int)
 *          8  version (int)                4  rows (int), with bit 29 set, and bit 30 if it has keys
 *         12  flags (int)                  8  earliest event, µs (long)
 *         16  created, ms (long)          16  latest event, µs (long)
 *         24  file length (long)          24  checksum of 0..23 and the payload (int)
 *         32  rows (long)                 28  payload: the first row's _seq (long),
 *         40  earliest event, µs (long)        any {@link FrameKeys}, and its {@link FramePayload}
 *         48  latest event, µs (long)
 *         56  checksum of 0..55 (int)
 * </pre>
 *
 * <p>Sealing fills in the header where it stands, so it needs no room on a full disk. The flags are
 * 1 for urgent and 2 for keys, and above those the bytes that compression saves. Version 1 is the
 * same without compression, keys, {@code _seq} and their bits.
 */
public final class SegmentFormat {
  public static final int HEADER_BYTES = 60;
  public static final int FRAME_HEADER_BYTES = 28;

  private static final long MAGIC = littleEndian("SIGLWAL\n".getBytes(US_ASCII)).getLong();
  private static final int VERSION = 2;
  private static final int URGENT = 1;
  private static final int KEYED = 2;
  private static final int FLAG_BITS = 2;
  private static final int KEYED_FRAME = 1 << 30;
  private static final int NUMBERED_FRAME = 1 << 29;
  private static final int ROWS_MASK = ~(KEYED_FRAME | NUMBERED_FRAME);
  private static final int SEARCH_BYTES = 64 * 1024;

  private SegmentFormat() {}

  public static ByteBuffer header(SegmentSummary summary) {
    byte[] bytes = new byte[HEADER_BYTES];
    return littleEndian(bytes)
        .putLong(MAGIC)
        .putInt(VERSION)
        .putInt(
            (summary.urgent() ? URGENT : 0)
                | (summary.keyed() ? KEYED : 0)
                | (int) Math.min(summary.savedBytes(), -1 >>> FLAG_BITS) << FLAG_BITS)
        .putLong(summary.created().toEpochMilli())
        .putLong(summary.length())
        .putLong(summary.rows())
        .putLong(summary.times().minMicros())
        .putLong(summary.times().maxMicros())
        .putInt(checksum(bytes))
        .flip();
  }

  /** The bytes of a frame, in the order of their writing. */
  public static List<ByteBuffer> frame(FramePayload frame, long firstSeq) {
    byte[] prefix = new byte[Long.BYTES + frame.keys().bytes()];
    frame.keys().writeTo(littleEndian(prefix).putLong(firstSeq));
    byte[] bytes = new byte[FRAME_HEADER_BYTES];
    ByteBuffer header =
        littleEndian(bytes)
            .putInt(Long.BYTES + frame.bytes())
            .putInt(frame.count() | NUMBERED_FRAME | (frame.keys().isEmpty() ? 0 : KEYED_FRAME))
            .putLong(frame.times().minMicros())
            .putLong(frame.times().maxMicros())
            .putInt(checksum(bytes, prefix, frame.content()))
            .flip();
    return List.of(header, ByteBuffer.wrap(prefix), ByteBuffer.wrap(frame.content()));
  }

  /** The bytes that {@link #frame} makes. */
  public static long length(FramePayload frame) {
    return (long) FRAME_HEADER_BYTES + Long.BYTES + frame.bytes();
  }

  /** The version that a header declares, if it is another than ours and not by damage. */
  public static OptionalInt unknownVersion(RandomAccessFile file) throws IOException {
    if (file.length() < HEADER_BYTES) {
      return OptionalInt.empty();
    }
    byte[] bytes = read(file, 0, HEADER_BYTES);
    ByteBuffer header = littleEndian(bytes);
    int version = header.getInt(8);
    if (isKnown(version) || version == 0 || Long.bitCount(header.getLong(0) ^ MAGIC) > 1) {
      return OptionalInt.empty();
    }
    // If the checksum fits a version of ours, that is what was written.
    for (int known = 1; known <= VERSION; known++) {
      if (header.putInt(8, known).getInt(56) == checksum(bytes)) {
        return OptionalInt.empty();
      }
    }
    return OptionalInt.of(version);
  }

  private static boolean isKnown(int version) {
    return version >= 1 && version <= VERSION;
  }

  /** Reads the header, or returns nothing if it is torn, damaged or of another version. */
  public static Optional<SegmentSummary> readHeader(RandomAccessFile file) throws IOException {
    if (file.length() < HEADER_BYTES) {
      return Optional.empty();
    }
    byte[] bytes = read(file, 0, HEADER_BYTES);
    ByteBuffer header = littleEndian(bytes);
    boolean ours = header.getLong() == MAGIC && isKnown(header.getInt());
    SegmentSummary summary =
        new SegmentSummary(
            Instant.ofEpochMilli(header.getLong(16)),
            header.getLong(24),
            header.getLong(32),
            new TimeRange(header.getLong(40), header.getLong(48)),
            (header.getInt(12) & URGENT) != 0,
            (header.getInt(12) & KEYED) != 0,
            header.getInt(12) >>> FLAG_BITS);
    boolean intact = ours && header.getInt(56) == checksum(bytes);
    return intact ? Optional.of(summary) : Optional.empty();
  }

  /** Reads the frame at a position, or returns nothing unless an intact one lies before the end. */
  public static Optional<Frame> readFrame(RandomAccessFile file, long position, long end)
      throws IOException {
    long room = end - position - FRAME_HEADER_BYTES;
    if (room <= 0) {
      return Optional.empty();
    }
    byte[] bytes = read(file, position, FRAME_HEADER_BYTES);
    ByteBuffer header = littleEndian(bytes);
    int length = header.getInt();
    int flaggedRows = header.getInt();
    int rows = flaggedRows & ROWS_MASK;
    if (length <= 0 || length > room || rows <= 0) {
      return Optional.empty();
    }
    byte[] payload = read(file, position + FRAME_HEADER_BYTES, length);
    TimeRange times = new TimeRange(header.getLong(), header.getLong());
    if (header.getInt() != checksum(bytes, payload)) {
      return Optional.empty();
    }
    int start = (flaggedRows & NUMBERED_FRAME) == 0 ? 0 : Long.BYTES;
    if (length < start) {
      return Optional.empty();
    }
    ByteBuffer content = littleEndian(payload);
    OptionalLong firstSeq = start == 0 ? OptionalLong.empty() : OptionalLong.of(content.getLong());
    return ((flaggedRows & KEYED_FRAME) == 0
            ? Optional.of(FrameKeys.NONE)
            : FrameKeys.read(content))
        .map(
            keys -> {
              byte[] rest = Arrays.copyOfRange(payload, start + keys.bytes(), length);
              return new Frame(new FramePayload(rest, rows, times, keys), firstSeq);
            });
  }

  /**
   * Finds where a frame that is not intact ends. Its length is believed for as long as may be,
   * since a search could take bytes within a row for a frame.
   *
   * @param size how much of the file there is
   * @param length how much there should be
   */
  static long skipDamagedFrame(RandomAccessFile file, long position, long size, long length)
      throws IOException {
    long payload = position + FRAME_HEADER_BYTES;
    if (payload >= size) {
      return size;
    }
    OptionalInt mended = mendedLength(file, position, size);
    if (mended.isPresent()) {
      return payload + mended.getAsInt();
    }
    int declared = littleEndian(read(file, position, Integer.BYTES)).getInt();
    long next = payload + declared;
    boolean fits = declared > 0 && next <= length;
    return fits && (next >= size || readFrame(file, next, size).isPresent())
        ? next
        : searchFrame(file, payload, size);
  }

  /**
   * The rows of a damaged frame that ends where the file does. A crash leaves a frame short, so
   * this one may have been acknowledged.
   */
  public static OptionalInt rowsOfDamagedLastFrame(RandomAccessFile file, long position)
      throws IOException {
    long room = file.length() - position - FRAME_HEADER_BYTES;
    if (room <= 0) {
      return OptionalInt.empty();
    }
    ByteBuffer header = littleEndian(read(file, position, FRAME_HEADER_BYTES));
    boolean whole = mendedLength(file, position, file.length()).orElse(header.getInt(0)) == room;
    int rows = header.getInt(Integer.BYTES) & ROWS_MASK;
    return whole
        ? OptionalInt.of(Ints.constrainToRange(rows, 1, FramePayload.BATCH_ROWS))
        : OptionalInt.empty();
  }

  /** The length that fits a frame's checksum, if one bit of it has been flipped. */
  private static OptionalInt mendedLength(RandomAccessFile file, long position, long size)
      throws IOException {
    long payload = position + FRAME_HEADER_BYTES;
    byte[] bytes = read(file, position, FRAME_HEADER_BYTES);
    ByteBuffer header = littleEndian(bytes);
    int declared = header.getInt(0);
    for (int bit = 0; bit < Integer.SIZE; bit++) {
      int mended = declared ^ (1 << bit);
      header.putInt(0, mended);
      if (mended > 0
          && payload + mended <= size
          && header.getInt(24) == checksum(bytes, read(file, payload, mended))) {
        return OptionalInt.of(mended);
      }
    }
    return OptionalInt.empty();
  }

  private static long searchFrame(RandomAccessFile file, long from, long size) throws IOException {
    for (long start = from; start + FRAME_HEADER_BYTES < size; start += SEARCH_BYTES) {
      ByteBuffer window =
          littleEndian(read(file, start, (int) Math.min(SEARCH_BYTES + Long.BYTES, size - start)));
      for (int at = 0; at + Long.BYTES < window.limit(); at++) {
        int length = window.getInt(at);
        int rows = window.getInt(at + Integer.BYTES) & ROWS_MASK;
        boolean plausible = rows > 0 && rows <= length && length < size - start - at;
        if (plausible && readFrame(file, start + at, size).isPresent()) {
          return start + at;
        }
      }
    }
    return size;
  }

  private static byte[] read(RandomAccessFile file, long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(position);
    file.readFully(bytes);
    return bytes;
  }

  /** Covers a header up to its last field, which is the checksum itself, and then a payload. */
  public static int checksum(byte[] header, byte[]... payload) {
    CRC32C crc = new CRC32C();
    crc.update(header, 0, header.length - Integer.BYTES);
    for (byte[] part : payload) {
      crc.update(part);
    }
    return (int) crc.getValue();
  }

  public static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
