package org.siglake.wal;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.siglake.mapping.IndexId;
import org.siglake.storage.Disk;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.cleanup.SegmentHolds;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A WAL directory, which any number of processes may share. Thread-safe.
 *
 * <pre>
 * identity/UUID
 * writers/WRITER.lock
 * sequences/                                          see {@link SequenceCounter}, {@link LegacySegmentSequences}
 * holds/UUID                                          see {@link SegmentHolds}
 * lanes/TENANT/INDEX/{active,sealed,processing,committed}/WRITER-NUMBER.wal
 * lanes/TENANT/INDEX/damaged/WRITER-NUMBER.wal        see {@link DamagedSegments}
 * lanes/TENANT/INDEX/damaged/WRITER-NUMBER.wal.tail   what recovery cut from it
 * lanes/TENANT/INDEX/released/                        see {@link ReleasedSegments}
 * lanes/TENANT/INDEX/unresolved                       an empty sign that the rows have no table
 * lanes/TENANT/INDEX/consumers/                       see {@link ConsumerCursors}
 * </pre>
 *
 * <p>A segment only ever moves forwards. So whoever looks through the stages in order finds it,
 * even while it moves. The moves are not synced: if a power cut undoes one, it is made again.
 */
public final class Wal {
  public static final String TAIL_SUFFIX = ".tail";

  private static final Logger LOG = LoggerFactory.getLogger(Wal.class);
  private static final String LANES = "lanes";
  public static final String IDENTITY = "identity";
  public static final String SEQUENCES = "sequences";
  private static final String DAMAGED = "damaged";
  private static final String UNRESOLVED = "unresolved";
  private static final String WRITERS = "writers";
  private static final String LOCK_SUFFIX = ".lock";

  private final Disk disk;
  private final Path root;
  private final LegacySegmentSequences legacySequences = new LegacySegmentSequences(this);

  /** The files in which a reader of this process has met a damaged frame. */
  private final Set<Path> suspects = ConcurrentHashMap.newKeySet();

  public Wal(Disk disk, Path root) {
    this.disk = disk;
    this.root = root;
  }

  public Path root() {
    return root;
  }

  /** A name that this directory and its copies have, and no other. It is given when first asked. */
  public String identity() throws IOException {
    Optional<String> known = list(root.resolve(IDENTITY), Optional::of).stream().findAny();
    if (known.isPresent()) {
      return known.get();
    }
    // Two processes may each add one. Both then hold.
    String identity = UUID.randomUUID().toString();
    disk.ensureDirectories(root, IDENTITY);
    disk.write(root.resolve(IDENTITY).resolve(identity), 0);
    disk.syncDirectory(root.resolve(IDENTITY));
    return identity;
  }

  public boolean hasIdentity(String identity) {
    return Files.exists(root.resolve(IDENTITY).resolve(identity));
  }

  /** Every lane that has been written to and not cleaned away. No segment is looked at. */
  public List<Lane> lanes() throws IOException {
    List<Lane> lanes = new ArrayList<>();
    for (TenantId tenant : list(root.resolve(LANES), TenantId::ofDirectory)) {
      lanes.addAll(lanes(tenant));
    }
    return lanes;
  }

  public List<Lane> lanes(TenantId tenant) throws IOException {
    return list(directory(tenant), name -> IndexId.tryParse(name).map(id -> new Lane(tenant, id)));
  }

  /**
   * Whether a drain has taken up some of a lane's segments, and not yet marked them as committed.
   */
  public boolean isBeingDrained(Lane lane) throws IOException {
    return !list(lane, SegmentStage.PROCESSING).isEmpty();
  }

  /** Tells ingest, which reads no catalog, that a lane's rows have no table to go to. */
  public void markUnresolved(Lane lane) throws IOException {
    if (!isUnresolved(lane)) {
      disk.write(directory(lane).resolve(UNRESOLVED), 0);
    }
  }

  public void markResolved(Lane lane) throws IOException {
    if (isUnresolved(lane)) {
      disk.delete(directory(lane).resolve(UNRESOLVED));
    }
  }

  public boolean isUnresolved(Lane lane) {
    return Files.exists(directory(lane).resolve(UNRESOLVED));
  }

  /** Whether any of a lane's rows have been committed lately. */
  public boolean hasRecentCommits(Lane lane) throws IOException {
    return !list(lane, SegmentStage.COMMITTED).isEmpty()
        || !new ReleasedSegments(this, lane).runs().isEmpty();
  }

  /** Has every process forget the keys behind a fence. Call it before those rows are given up. */
  public void forgetKeys(Lane lane, Frontier fence) throws IOException {
    if (Files.isDirectory(directory(lane))) {
      new ReleasedSegments(this, lane).addFence(fence);
    }
  }

  /** The backlog of a reader that is to see no uncommitted row. */
  public Backlog emptyBacklog(Lane lane) {
    return new Backlog(this, lane, List.of(), Map.of(), new TreeSet<>());
  }

  public Backlog sealedBacklog(Lane lane) throws IOException {
    return backlog(lane, List.of(), Map.of());
  }

  /** With the active segments of all writers, which takes reading them through. */
  public Backlog wholeBacklog(Lane lane) throws IOException {
    return new ActiveSegments(this).backlog(lane);
  }

  /** The active segments must have been looked at first. */
  Backlog backlog(Lane lane, List<Segment> active, Map<SegmentId, String> unreadable)
      throws IOException {
    SortedSet<SegmentId> sealed = new TreeSet<>(list(lane, SegmentStage.SEALED));
    sealed.addAll(list(lane, SegmentStage.PROCESSING));
    return new Backlog(this, lane, active, unreadable, sealed);
  }

  /**
   * Reads the header of a segment, or returns nothing while it is still active. One that shows
   * damage there, or in which anyone has met some, is read through for what is left of it.
   *
   * @throws UnreadableSegmentException if it is missing, or of an unknown version
   */
  public Optional<Segment> describe(Lane lane, SegmentId id) throws IOException {
    if (isPresent(path(lane, SegmentStage.ACTIVE, id))) {
      return Optional.empty();
    }
    Path copy = setAsidePath(lane, id);
    try (SegmentFile file = openSealed(lane, id)) {
      boolean suspect = suspects.contains(copy) || copy.toFile().exists();
      return Optional.of(suspect ? file.verify() : file.describe());
    }
  }

  /** Opens a segment at its start. */
  public SegmentReader open(Segment segment) throws IOException {
    return new SegmentReader(
        openAnywhere(segment.lane(), segment.id()),
        segment,
        legacySequences,
        () -> suspects.add(setAsidePath(segment.lane(), segment.id())));
  }

  SegmentFile openAnywhere(Lane lane, SegmentId id) throws IOException {
    return open(lane, id, List.of(SegmentStage.values()));
  }

  public SegmentFile openSealed(Lane lane, SegmentId id) throws IOException {
    return open(lane, id, SegmentStage.AFTER_SEALING);
  }

  private SegmentFile open(Lane lane, SegmentId id, List<SegmentStage> stages) throws IOException {
    List<Path> places = new ArrayList<>();
    stages.forEach(stage -> places.add(path(lane, stage, id)));
    places.add(setAsidePath(lane, id));
    for (Path path : places) {
      try {
        return new SegmentFile(lane, id, path);
      } catch (FileNotFoundException e) {
        if (isPresent(path)) {
          throw e;
        }
      }
    }
    throw new UnreadableSegmentException(
        lane,
        id,
        "is missing. Put it back, or give its rows up by creating the empty file %s in the WAL"
            .formatted(root.relativize(setAsidePath(lane, id))));
  }

  /** Unlike {@link Files#exists}, it does not take an error for an absence. */
  private static boolean isPresent(Path path) throws IOException {
    try {
      path.getFileSystem().provider().checkAccess(path);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Notes that a drain has taken a segment up. It is a sign for operators, and no lock. */
  public void markProcessing(Lane lane, SegmentId id) throws IOException {
    moveIfPresent(lane, id, SegmentStage.SEALED, SegmentStage.PROCESSING);
  }

  /** Notes that a segment lies behind its lane's frontier. Call it only once that is certain. */
  public void markCommitted(Lane lane, SegmentId id) throws IOException {
    moveIfPresent(lane, id, SegmentStage.SEALED, SegmentStage.COMMITTED);
    moveIfPresent(lane, id, SegmentStage.PROCESSING, SegmentStage.COMMITTED);
  }

  /** Has a segment drained again, which was marked as committed in another copy of the catalog. */
  public void markUncommitted(Lane lane, SegmentId id) throws IOException {
    moveIfPresent(lane, id, SegmentStage.COMMITTED, SegmentStage.SEALED);
  }

  /** Whether a segment that has been written is committed, and perhaps deleted since. */
  public boolean isCommitted(Lane lane, SegmentId id) {
    return SegmentStage.UNCOMMITTED.stream()
        .allMatch(stage -> Files.notExists(path(lane, stage, id)));
  }

  public boolean has(Lane lane, SegmentId id) {
    return Stream.of(SegmentStage.values()).anyMatch(stage -> Files.exists(path(lane, stage, id)));
  }

  /**
   * Those of some writers that have ended and have no segment left in a lane, not even after a
   * power cut. Their watermarks can be dropped. The lane need not exist any more.
   */
  public Set<WriterId> finished(Lane lane, Collection<WriterId> writers) throws IOException {
    if (!exists()) {
      // A volume that is not mounted looks like one on which every writer has finished.
      return Set.of();
    }
    Set<WriterId> finished = new HashSet<>(writers);
    // The locks first: a writer that has none can add no segment behind the listing.
    finished.removeIf(writer -> !Files.notExists(lockFile(writer)));
    for (SegmentStage stage : SegmentStage.values()) {
      if (!finished.isEmpty()) {
        list(lane, stage).forEach(id -> finished.remove(id.writer()));
      }
    }
    if (!finished.isEmpty()) {
      new ReleasedSegments(this, lane).runs().forEach(run -> finished.remove(run.last().writer()));
    }
    if (!finished.isEmpty()) {
      syncStages(lane);
    }
    return finished;
  }

  /** Makes the moves and deletions in a lane outlast a power cut. */
  public void syncStages(Lane lane) throws IOException {
    List<Path> directories = new ArrayList<>();
    Stream.of(SegmentStage.values()).forEach(stage -> directories.add(directory(lane, stage)));
    directories.add(new ReleasedSegments(this, lane).directory());
    for (Path directory : directories) {
      try {
        disk.syncDirectory(directory);
      } catch (NoSuchFileException e) {
        LOG.debug("{} has been cleaned away", lane, e);
      }
    }
  }

  boolean exists() {
    return Files.isDirectory(root.resolve(LANES));
  }

  public DamagedSegments damaged() {
    return new DamagedSegments(this);
  }

  public Path damagedDirectory(Lane lane) {
    return directory(lane).resolve(DAMAGED);
  }

  Path setAsidePath(Lane lane, SegmentId id) {
    return damagedDirectory(lane).resolve(id.fileName());
  }

  public Path createDamagedDirectory(Lane lane) throws IOException {
    disk.ensureDirectories(directory(lane), DAMAGED);
    return damagedDirectory(lane);
  }

  public Disk disk() {
    return disk;
  }

  public void createRoot() throws IOException {
    disk.ensureDirectories(root, LANES, WRITERS);
  }

  public void createLane(Lane lane) throws IOException {
    disk.ensureDirectories(root.resolve(LANES), lane.tenant().directoryName());
    disk.ensureDirectories(directory(lane.tenant()), lane.index().value());
    disk.ensureDirectories(
        directory(lane),
        Stream.of(SegmentStage.values()).map(SegmentStage::directoryName).toArray(String[]::new));
  }

  public Path directory(Lane lane, SegmentStage stage) {
    return directory(lane).resolve(stage.directoryName());
  }

  public Path path(Lane lane, SegmentStage stage, SegmentId id) {
    return directory(lane, stage).resolve(id.fileName());
  }

  public List<SegmentId> list(Lane lane, SegmentStage stage) throws IOException {
    return list(directory(lane, stage), SegmentId::ofFileName);
  }

  Path sequencesDirectory() {
    return root.resolve(SEQUENCES);
  }

  public Path lockFile(WriterId writer) {
    return root.resolve(WRITERS).resolve(writer + LOCK_SUFFIX);
  }

  public List<WriterId> writersWithLockFiles() throws IOException {
    return list(root.resolve(WRITERS), name -> WriterId.tryParse(name.replace(LOCK_SUFFIX, "")));
  }

  public void move(Lane lane, SegmentId id, SegmentStage from, SegmentStage to) throws IOException {
    if (!Files.isDirectory(directory(lane, to))) {
      // Some ways of copying a WAL leave its empty directories out, and clean-up removes them.
      createLane(lane);
    }
    disk.move(path(lane, from, id), path(lane, to, id));
  }

  private void moveIfPresent(Lane lane, SegmentId id, SegmentStage from, SegmentStage to)
      throws IOException {
    try {
      move(lane, id, from, to);
    } catch (NoSuchFileException e) {
      if (Files.exists(path(lane, from, id))) {
        throw e;
      }
    }
  }

  public Path directory(Lane lane) {
    return directory(lane.tenant()).resolve(lane.index().value());
  }

  private Path directory(TenantId tenant) {
    return root.resolve(LANES).resolve(tenant.directoryName());
  }

  /** Passes over names that are not ours, such as the litter of a file manager. */
  public static <T> List<T> list(Path directory, Function<String, Optional<T>> parse)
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
