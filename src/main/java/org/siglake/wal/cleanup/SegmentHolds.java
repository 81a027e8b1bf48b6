package org.siglake.wal.cleanup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.siglake.storage.Pin;
import org.siglake.wal.DamagedSegments;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The segments that running queries read, which clean-up leaves alone. Thread-safe.
 *
 * <p>A committed segment stays for a while anyway, so only a query that lasts has to tell other
 * processes. Its server then rewrites {@code holds/UUID}, with a line for each segment, and a file
 * that has not been rewritten for a minute is that of a dead server.
 */
public final class SegmentHolds {
  /** How often to {@link #publish}. */
  public static final Duration CYCLE = Duration.ofMillis(500);

  private static final Logger LOG = LoggerFactory.getLogger(SegmentHolds.class);
  private static final Duration LEASE = Duration.ofMinutes(1);

  private final Wal wal;
  private final Clock clock;
  private final Path directory;
  private final Path own;
  private final Map<Object, Hold> holds = new ConcurrentHashMap<>();
  private boolean published;

  private record Hold(List<Segment> segments, long sinceNanos) {}

  /** The segments that were held at one moment. */
  public record Held(Set<String> names) {
    public boolean has(Lane lane, SegmentId id) {
      return !names.isEmpty() && names.contains(name(lane, id));
    }
  }

  public SegmentHolds(Wal wal, Clock clock) {
    this.wal = wal;
    this.clock = clock;
    this.directory = wal.root().resolve("holds");
    this.own = directory.resolve(UUID.randomUUID().toString());
  }

  public Pin hold(List<Segment> segments) {
    Object token = new Object();
    holds.put(token, new Hold(segments, System.nanoTime()));
    return () -> holds.remove(token);
  }

  /** What this process and all others hold. */
  public Held held() throws IOException {
    Set<String> names = names(Duration.ZERO);
    for (Path file : files()) {
      try {
        if (!file.equals(own) && !hasLapsed(file)) {
          names.addAll(Files.readAllLines(file));
        }
      } catch (NoSuchFileException e) {
        LOG.debug("A hold has just ended", e);
      }
    }
    return new Held(names);
  }

  void deleteLapsed() throws IOException {
    for (Path file : files()) {
      if (hasLapsed(file)) {
        wal.disk().delete(file);
      }
    }
  }

  /** Nothing is synced: a power cut ends the queries too. */
  public synchronized void publish() {
    Set<String> names = names(CYCLE);
    try {
      if (!names.isEmpty()) {
        Path draft = own.resolveSibling(own.getFileName() + DamagedSegments.DRAFT_SUFFIX);
        published = true;
        wal.disk().createDirectory(directory);
        wal.disk().delete(draft);
        wal.disk().write(draft, 0, ByteBuffer.wrap(String.join("\n", names).getBytes(UTF_8)));
        wal.disk().move(draft, own);
      } else if (published) {
        published = false;
        wal.disk().delete(own);
      }
    } catch (IOException e) {
      // The mount may be read-only. A query that then loses a segment fails, and says so.
      LOG.debug("Cannot tell other processes of the segments that queries hold", e);
    }
  }

  private Set<String> names(Duration minAge) {
    long now = System.nanoTime();
    return holds.values().stream()
        .filter(hold -> now - hold.sinceNanos() >= minAge.toNanos())
        .flatMap(hold -> hold.segments().stream())
        .map(segment -> name(segment.lane(), segment.id()))
        .collect(Collectors.toCollection(HashSet::new));
  }

  private List<Path> files() throws IOException {
    return Wal.list(directory, name -> Optional.of(directory.resolve(name)));
  }

  private boolean hasLapsed(Path file) {
    long written = file.toFile().lastModified();
    return written > 0 && clock.millis() - written > LEASE.toMillis();
  }

  private static String name(Lane lane, SegmentId id) {
    return lane.tenant().directoryName() + "/" + lane.index() + "/" + id;
  }
}
