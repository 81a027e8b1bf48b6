package org.siglake.testing;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.DocumentId;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentReader;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;

/** WAL frames for tests. */
public final class Frames {
  public static final long ARRIVAL_NANOS = EventTime.toNanos(Instant.parse("2026-10-01T12:00:00Z"));

  private Frames() {}

  public static List<FramePayload> of(List<String> documents) {
    return of(documents, document -> null);
  }

  private static List<FramePayload> of(List<String> documents, Function<String, DocumentId> ids) {
    List<FramePayload> frames = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator();
        DocumentEncoder rows = new DocumentEncoder(allocator, frames::add)) {
      documents.forEach(
          document ->
              rows.add(ARRIVAL_NANOS, new ByteBuilder().append(document), ids.apply(document)));
      rows.flush();
    }
    return frames;
  }

  /** Those of a sealed segment, as the drain reads them. */
  public static List<FramePayload> read(Wal wal, Lane lane, SegmentId id) throws IOException {
    List<FramePayload> frames = new ArrayList<>();
    Segment segment = wal.describe(lane, id).orElseThrow();
    try (SegmentReader reader = wal.open(segment)) {
      while (reader.position() < segment.end()) {
        frames.addAll(reader.nextBatch(segment.end()).frames());
      }
    }
    return frames;
  }

  /** A frame whose documents are sent by {@code create}, each with its own text for an id. */
  public static List<FramePayload> withIds(List<String> documents) {
    return of(documents, document -> new DocumentId(document, true));
  }
}
