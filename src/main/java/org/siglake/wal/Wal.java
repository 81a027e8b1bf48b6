package org.siglake.wal;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.mapping.IndexId;
import org.siglake.storage.Disk;
import org.siglake.tenancy.TenantId;

/**
 * A WAL directory, which any number of processes may share. Thread-safe.
 *
 * <pre>
 * writers/WRITER.lock
 * lanes/TENANT/INDEX/{active,sealed,processing,committed}/WRITER-NUMBER.wal
 * </pre>
 *
 * <p>A segment only ever moves forwards. So whoever looks through the stages in order finds it,
 * even while it moves. The moves are not synced: if a power cut undoes one, it is made again.
 */
public final class Wal {
  private static final String LANES = "lanes";
  private static final String WRITERS = "writers";
  private static final Pattern LOCK_FILE = Pattern.compile("(" + WriterId.PATTERN + ")\\.lock");

  private final Disk disk;
  private final Path root;

  public Wal(Disk disk, Path root) {
    this.disk = disk;
    this.root = root;
  }

  /** Every lane that has ever been written to. */
  public List<Lane> lanes() throws IOException {
    List<Lane> lanes = new ArrayList<>();
    for (TenantId tenant : list(root.resolve(LANES), TenantId::ofDirectory)) {
      for (IndexId index : list(directory(tenant), IndexId::tryParse)) {
        lanes.add(new Lane(tenant, index));
      }
    }
    return lanes;
  }

  /**
   * The lane's sealed segments that have not been marked as committed. A segment that was sealed
   * before this call, and is missing from the answer, is in its table.
   */
  public SortedSet<SegmentId> sealed(Lane lane) throws IOException {
    SortedSet<SegmentId> ids = new TreeSet<>(list(lane, Stage.SEALED));
    ids.addAll(list(lane, Stage.PROCESSING));
    return ids;
  }

  /** Reads the header of a segment, or returns nothing while it is still active. */
  public Optional<Segment> describe(Lane lane, SegmentId id) throws IOException {
    if (Files.exists(path(lane, Stage.ACTIVE, id))) {
      return Optional.empty();
    }
    try (SegmentReader reader = open(lane, id)) {
      return Optional.of(new Segment(lane, id, reader.header()));
    }
  }

  public SegmentReader open(Lane lane, SegmentId id) throws IOException {
    for (Stage stage : Stage.values()) {
      Path path = path(lane, stage, id);
      try {
        if (Files.exists(path)) {
          return new SegmentReader(path);
        }
      } catch (FileNotFoundException e) {
        if (Files.exists(path)) {
          throw e;
        }
      }
    }
    throw new UnreadableSegmentException(path(lane, Stage.SEALED, id), "it is in no stage");
  }

  /** Notes that a drain has taken a segment up. It is a sign for operators, and no lock. */
  public void markProcessing(Lane lane, SegmentId id) throws IOException {
    moveIfPresent(lane, id, Stage.SEALED, Stage.PROCESSING);
  }

  /** Notes that a segment's rows are in the table. Call it only once that is certain. */
  public void markCommitted(Lane lane, SegmentId id) throws IOException {
    moveIfPresent(lane, id, Stage.SEALED, Stage.COMMITTED);
    moveIfPresent(lane, id, Stage.PROCESSING, Stage.COMMITTED);
  }

  public boolean isCommitted(Lane lane, SegmentId id) {
    return Files.exists(path(lane, Stage.COMMITTED, id));
  }

  Disk disk() {
    return disk;
  }

  void createRoot() throws IOException {
    disk.ensureDirectories(root, LANES, WRITERS);
  }

  void createLane(Lane lane) throws IOException {
    disk.ensureDirectories(root.resolve(LANES), lane.tenant().directoryName());
    disk.ensureDirectories(directory(lane.tenant()), lane.index().value());
    disk.ensureDirectories(
        directory(lane.tenant()).resolve(lane.index().value()),
        Stream.of(Stage.values()).map(Stage::directoryName).toArray(String[]::new));
  }

  Path directory(Lane lane, Stage stage) {
    return directory(lane.tenant()).resolve(lane.index().value()).resolve(stage.directoryName());
  }

  Path path(Lane lane, Stage stage, SegmentId id) {
    return directory(lane, stage).resolve(id.fileName());
  }

  List<SegmentId> list(Lane lane, Stage stage) throws IOException {
    return list(directory(lane, stage), SegmentId::ofFileName);
  }

  Path lockFile(WriterId writer) {
    return root.resolve(WRITERS).resolve(writer + ".lock");
  }

  List<WriterId> writersWithLockFiles() throws IOException {
    return list(
        root.resolve(WRITERS),
        name ->
            Optional.of(LOCK_FILE.matcher(name))
                .filter(Matcher::matches)
                .map(match -> new WriterId(match.group(1))));
  }

  void move(Lane lane, SegmentId id, Stage from, Stage to) throws IOException {
    if (!Files.isDirectory(directory(lane, to))) {
      // Some ways of copying a WAL leave its empty directories out.
      createLane(lane);
    }
    disk.move(path(lane, from, id), path(lane, to, id));
  }

  private void moveIfPresent(Lane lane, SegmentId id, Stage from, Stage to) throws IOException {
    try {
      move(lane, id, from, to);
    } catch (NoSuchFileException e) {
      if (Files.exists(path(lane, from, id))) {
        throw e;
      }
    }
  }

  private Path directory(TenantId tenant) {
    return root.resolve(LANES).resolve(tenant.directoryName());
  }

  /** Passes over names that are not ours, such as the litter of a file manager. */
  private static <T> List<T> list(Path directory, Function<String, Optional<T>> parse)
      throws IOException {
    List<T> entries = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(directory)) {
      for (Path path : paths) {
        parse.apply(path.getFileName().toString()).ifPresent(entries::add);
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    }
    return entries;
  }
}
