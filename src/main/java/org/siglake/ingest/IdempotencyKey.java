package org.siglake.ingest;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.frame.DedupKey;
import org.siglake.mapping.frame.FrameKeys;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.wal.Lane;
import org.siglake.wal.dedup.DeduplicatingWriter;

/** A sender's name for a request, and the body that it came with. Not thread-safe. */
public final class IdempotencyKey {
  public static final String HEADER = "Idempotency-Key";

  private static final int MAX_LENGTH = 255;

  private final String text;
  private final DedupKey name;
  private final HashingInputStream body;
  private final Supplier<DedupKey> whole;

  IdempotencyKey(String text, InputStream content) {
    if (text.isBlank() || text.length() > MAX_LENGTH) {
      throw SiglakeException.invalid(
          "The %s has %d characters: give 1 to %d, such as a UUID.",
          HEADER, text.strip().length(), MAX_LENGTH);
    }
    this.text = text;
    this.name = DedupKey.ofRequest(text);
    this.body = new HashingInputStream(Hashing.murmur3_128(), content);
    this.whole = Suppliers.memoize(() -> name.withBody(body.hash()));
  }

  /** It must have been read before anything else is asked. */
  InputStream body() {
    return new FilterInputStream(body) {
      /** What is skipped must be hashed too. */
      @Override
      public long skip(long count) throws IOException {
        return IOUtils.skip(in, count);
      }
    };
  }

  /** To take other rows under a known key for a repeat would lose them. */
  void requireSameBody(DeduplicatingWriter writer, Lane lane, long arrivalNanos)
      throws IOException {
    if (writer.has(lane, name, arrivalNanos) && !writer.has(lane, whole.get(), arrivalNanos)) {
      throw ErrorCode.UNPROCESSABLE.error(
          "The %s \"%s\" came with another body before. Give each request a key of its own.",
          HEADER, text);
    }
  }

  /** One lane's frames, each with a key of its own. */
  List<FramePayload> mark(List<FramePayload> frames, long arrivalNanos) {
    List<FramePayload> marked = new ArrayList<>();
    long first = 0;
    for (FramePayload frame : frames) {
      FrameKeys keys =
          frame.keys().toBuilder()
              .decisive(whole.get().withRows(first, frame.count()), FrameKeys.ALL_ROWS)
              .remembered(whole.get(), FrameKeys.ALL_ROWS)
              .remembered(name, FrameKeys.ALL_ROWS)
              .build(arrivalNanos);
      marked.add(new FramePayload(frame.content(), frame.count(), frame.times(), keys));
      first += frame.count();
    }
    return marked;
  }
}
