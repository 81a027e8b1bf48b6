package org.siglake.wal;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.wal.format.Frame;
import org.siglake.wal.format.Salvage;

/**
 * Reads a segment's frames in order. It passes over the damage that the {@link Segment} tells of,
 * and fails at any other, so nobody is given fewer rows than they know of. Not thread-safe.
 */
public final class SegmentReader implements Closeable {
  private final SegmentFile file;
  private final Segment segment;
  private final LegacySegmentSequences legacySequences;
  private final Runnable onDamage;
  private long position;

  /**
   * Some frames, less their repeats.
   *
   * @param seqs the number of each of their rows. It is lazy, as a frame may claim any number of
   *     rows until it has been decoded.
   */
  public record Batch(List<FramePayload> frames, LongStream seqs) {}

  SegmentReader(
      SegmentFile file,
      Segment segment,
      LegacySegmentSequences legacySequences,
      Runnable onDamage) {
    this.file = file;
    this.segment = segment;
    this.legacySequences = legacySequences;
    this.onDamage = onDamage;
    seek(segment.start());
  }

  /** Where the next frame starts, or the segment's end. */
  public long position() {
    return position;
  }

  /** Goes to a place that {@link #position} has named before. */
  public void seek(long framePosition) {
    Salvage salvage = segment.salvage();
    position =
        salvage == null ? framePosition : Math.min(salvage.nextFrame(framePosition), segment.end());
  }

  /**
   * Reads the next frame, and more while they are small, but none that starts at or past an end.
   *
   * @throws UnreadableSegmentException at damage, which {@link Wal#describe} tells of from then on
   */
  public Batch nextBatch(long end) throws IOException {
    List<FramePayload> frames = new ArrayList<>();
    List<LongStream> seqs = new ArrayList<>();
    long bytes = 0;
    int rows = 0;
    do {
      long at = position;
      BitSet repeats = segment.repeats().getOrDefault(at, new BitSet());
      Frame frame = next();
      long firstSeq =
          frame.firstSeq().isPresent()
              ? frame.firstSeq().getAsLong()
              : legacySequences.firstSeq(segment.id(), at);
      frame.rows().without(repeats).ifPresent(frames::add);
      seqs.add(
          IntStream.range(0, frame.rows().count())
              .filter(row -> !repeats.get(row))
              .mapToLong(row -> firstSeq + row));
      rows += frame.rows().count();
      bytes += frame.rows().plainBytes();
    } while (position < end && !FramePayload.fillsBatch(rows, bytes));
    return new Batch(frames, seqs.stream().flatMapToLong(numbers -> numbers));
  }

  private Frame next() throws IOException {
    Frame frame = file.frame(position).orElse(null);
    if (frame == null) {
      onDamage.run();
      throw new UnreadableSegmentException(
          segment.lane(), segment.id(), "is damaged in the frame at byte " + position);
    }
    seek(position + frame.length());
    return frame;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
