package org.siglake.wal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.frame.JsonLineWriter;
import org.siglake.storage.LocalDisk;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the sealed segments of one lane, beside the compactor, from any process that mounts the
 * WAL. Clean-up keeps the segments that it has not committed, up to a ceiling. Each row comes at
 * least once: what was read and not committed comes again. Not thread-safe.
 *
 * <pre>{@code
 * try (SegmentConsumer consumer = SegmentConsumer.open(wal, lane, "archiver")) {
 *   for (Segment segment : consumer.poll()) {
 *     consumer.read(segment, System.out::println);
 *     consumer.commit(segment);
 *   }
 * }
 * }</pre>
 */
public final class SegmentConsumer implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentConsumer.class);
  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]{0,127}");
  private static final int SEGMENTS_PER_POLL = 256;

  private final Wal wal;
  private final Lane lane;
  private final String name;
  private final ConsumerCursors cursors;
  private final Closeable lock;
  private final Set<SegmentId> reported = new HashSet<>();
  private Frontier position;

  /** Clean-up has deleted segments that the consumer had not committed. */
  public static final class OvertakenException extends IOException {

    OvertakenException(String name, Lane lane) {
      super(
          ("The consumer \"%s\" of %s lagged past the ceiling, and segments that it had not committed are gone."
                  + " Their rows are in the table. Call skipLost() to go on with what is left.")
              .formatted(name, lane));
    }
  }

  private SegmentConsumer(Wal wal, Lane lane, String name, Closeable lock) throws IOException {
    this.wal = wal;
    this.lane = lane;
    this.name = name;
    this.lock = lock;
    this.cursors = new ConsumerCursors(wal, lane);
    Frontier stored = cursors.read(name).orElse(Frontier.START);
    this.position = stored.without(wal.finished(lane, stored.writers()));
    cursors.write(name, position);
  }

  /**
   * Resumes the consumer of that name. A new one starts at the oldest segment that the lane has.
   *
   * @throws IOException also if the consumer is open elsewhere
   */
  public static SegmentConsumer open(Path walDirectory, Lane lane, String name) throws IOException {
    return open(new Wal(new LocalDisk(), walDirectory), lane, name);
  }

  public static SegmentConsumer open(Wal wal, Lane lane, String name) throws IOException {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "Invalid consumer name \"%s\": use 1 to 128 lower-case letters, digits, \"_\" or \"-\"."
              .formatted(name));
    }
    if (!wal.exists()) {
      throw new IOException(
          "%s is not a WAL: name the directory that --wal does.".formatted(wal.root()));
    }
    wal.createLane(lane);
    Closeable lock =
        new ConsumerCursors(wal, lane)
            .tryLock(name)
            .orElseThrow(
                () ->
                    new IOException(
                        "The consumer \"%s\" of %s is open elsewhere.".formatted(name, lane)));
    try {
      return new SegmentConsumer(wal, lane, name, lock);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /**
   * The next sealed segments that are not committed, each writer's in order. It does not wait.
   *
   * @throws OvertakenException until {@link #skipLost} is called
   */
  public List<Segment> poll() throws IOException {
    Set<SegmentId> ahead = new TreeSet<>();
    for (SegmentStage stage : SegmentStage.AFTER_SEALING) {
      wal.list(lane, stage).stream().filter(id -> !position.hasPassed(id)).forEach(ahead::add);
    }
    // After the listing, since the sign is made before the deletion.
    if (cursors.isOvertaken(name)) {
      throw new OvertakenException(name, lane);
    }
    List<Segment> segments = new ArrayList<>();
    Frontier reached = position;
    for (SegmentId id : ahead) {
      // A listing may miss a segment that is sealed while it runs, and yet show the next.
      if (segments.size() < SEGMENTS_PER_POLL && isNext(reached, id)) {
        Optional<Segment> segment = describe(id);
        if (segment.isPresent()) {
          segments.add(segment.get());
          reached = reached.past(List.of(id));
        }
      }
    }
    return segments;
  }

  /**
   * Gives each row as one line of JSON: a document as it was sent, an OTLP log by its columns.
   *
   * @return false if the segment is damaged and has lost rows. All the others have been given.
   */
  public boolean read(Segment segment, Consumer<String> rows) throws IOException {
    checkLane(segment);
    long done = segment.start();
    try (SegmentReader reader = wal.open(segment);
        BufferAllocator allocator = new RootAllocator()) {
      while (reader.position() < segment.end()) {
        for (FramePayload frame : reader.nextBatch(segment.end()).frames()) {
          JsonLineWriter.ofFrame(frame, allocator, row -> rows.accept(row.toString()));
        }
        done = reader.position();
      }
      return !segment.lacksRows();
    } catch (UnreadableSegmentException e) {
      Segment damaged = wal.describe(lane, segment.id()).orElseThrow(() -> e);
      if (damaged.salvage() == null || damaged.salvage().equals(segment.salvage())) {
        throw e;
      }
      read(damaged.from(done, 0), rows);
      return false;
    }
  }

  /** Moves the cursor past a segment and its writer's earlier ones. It is synced on return. */
  public void commit(Segment segment) throws IOException {
    checkLane(segment);
    Frontier next = position.past(List.of(segment.id()));
    cursors.write(name, next);
    position = next;
  }

  /** Accepts the loss that an {@link OvertakenException} told of. */
  public void skipLost() throws IOException {
    cursors.clearOvertaken(name);
  }

  /** Deletes the cursor, which then holds nothing back, and closes the consumer. */
  public void delete() throws IOException {
    try (lock) {
      cursors.delete(name);
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  /** One that cannot be read holds back only its writer's later segments. */
  private Optional<Segment> describe(SegmentId id) throws IOException {
    try {
      return wal.describe(lane, id);
    } catch (UnreadableSegmentException e) {
      if (reported.add(id)) {
        LOG.warn("The consumer \"{}\" waits. {}", name, e.getMessage());
      }
      return Optional.empty();
    }
  }

  /** A missing segment may only be late. It is passed once the table has passed it too. */
  private boolean isNext(Frontier reached, SegmentId id) {
    if (id.equals(reached.next(id.writer()))) {
      return true;
    }
    boolean newWriter = !reached.writers().contains(id.writer());
    return !wal.has(lane, id.predecessor()) && (newWriter || wal.isCommitted(lane, id));
  }

  private void checkLane(Segment segment) {
    if (!segment.lane().equals(lane)) {
      throw new IllegalArgumentException(
          "The segment is of %s, not of %s.".formatted(segment.lane(), lane));
    }
  }
}
