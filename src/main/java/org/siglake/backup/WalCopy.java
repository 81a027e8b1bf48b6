package org.siglake.backup;

import com.google.common.collect.Sets;
import com.google.common.io.ByteStreams;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.LaneFiles;
import org.siglake.wal.SegmentFile;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.SegmentSummary;
import org.siglake.wal.format.WriterId;

/**
 * Copies a WAL that is in use, after the catalog has been read.
 *
 * @param frontiers how far each lane's table had come before that
 * @param present how far one has come by now
 */
record WalCopy(
    Wal wal, Map<Lane, Frontier> frontiers, Function<Lane, Frontier> present, Copier copier) {

  List<Manifest.Entry> run() throws IOException {
    List<Manifest.Entry> entries = new ArrayList<>();
    for (Lane lane : wal.lanes()) {
      Frontier frontier = frontiers.getOrDefault(lane, Frontier.START);
      for (SegmentId id : Sets.union(committedSince(lane, frontier), segments(lane))) {
        copy(lane, id, frontier.hasPassed(id)).ifPresent(entries::add);
      }
      // After the segments, since a segment's keys go here when it is deleted.
      addOthers(wal.directory(lane), entries);
      for (SegmentId deleted : new LaneFiles(wal, lane).released()) {
        if (!frontier.hasPassed(deleted)) {
          throw new Overtaken(
              "Segments of " + lane + " were committed and deleted before they were copied");
        }
      }
    }
    addOthers(wal.root().resolve(Wal.IDENTITY), entries);
    addOthers(wal.root().resolve(Wal.SEQUENCES), entries);
    return entries;
  }

  /** A listing may lack them, and on a full disk nothing else tells that they were deleted. */
  private SortedSet<SegmentId> committedSince(Lane lane, Frontier before) {
    Frontier now = present.apply(lane);
    SortedSet<SegmentId> ids = new TreeSet<>();
    for (WriterId writer : now.writers()) {
      for (SegmentId id = before.next(writer); now.hasPassed(id); id = id.successor()) {
        ids.add(id);
      }
    }
    return ids;
  }

  /** One listing could have a new segment and miss the one before it, which would leave a gap. */
  private SortedSet<SegmentId> segments(Lane lane) throws IOException {
    Frontier seen = Frontier.START.past(list(lane));
    SortedSet<SegmentId> ids = list(lane);
    ids.removeIf(id -> !seen.hasPassed(id));
    return ids;
  }

  private SortedSet<SegmentId> list(Lane lane) throws IOException {
    SortedSet<SegmentId> ids = new TreeSet<>();
    for (SegmentStage stage : SegmentStage.values()) {
      ids.addAll(wal.list(lane, stage));
    }
    return ids;
  }

  /** One that is active is copied as far as its last whole frame, and is sealed at the restore. */
  private Optional<Manifest.Entry> copy(Lane lane, SegmentId id, boolean committed)
      throws IOException {
    Path active = wal.path(lane, SegmentStage.ACTIVE, id);
    try (SegmentFile file = new SegmentFile(lane, id, active)) {
      Optional<SegmentSummary> whole = file.scan();
      return whole.isEmpty()
          ? Optional.empty()
          : copier.copy(
              name(active),
              () ->
                  open(lane, id, committed).map(in -> ByteStreams.limit(in, whole.get().length())));
    } catch (FileNotFoundException sealed) {
      Path place = wal.path(lane, committed ? SegmentStage.COMMITTED : SegmentStage.SEALED, id);
      return copier.copyOnce(name(place), () -> open(lane, id, committed));
    }
  }

  private Optional<InputStream> open(Lane lane, SegmentId id, boolean committed)
      throws IOException {
    for (SegmentStage stage : SegmentStage.values()) {
      Optional<InputStream> found = open(wal.path(lane, stage, id));
      if (found.isPresent()) {
        return found;
      }
    }
    if (!committed && Files.notExists(wal.damagedDirectory(lane).resolve(id.fileName()))) {
      throw new Overtaken(
          "The segment " + id + " of " + lane + " was deleted before it was copied");
    }
    return Optional.empty();
  }

  private static Optional<InputStream> open(Path file) throws IOException {
    try {
      return Optional.of(Files.newInputStream(file));
    } catch (NoSuchFileException gone) {
      return Optional.empty();
    }
  }

  /** All that is no segment of a stage. */
  private void addOthers(Path directory, List<Manifest.Entry> entries) throws IOException {
    for (String child : Wal.list(directory, Optional::of)) {
      Path path = directory.resolve(child);
      if (!Files.isDirectory(path)) {
        // A counter is renamed all the time, and its name is all that it holds.
        Copier.Source content =
            name(path).startsWith(Wal.SEQUENCES)
                ? () -> Optional.of(InputStream.nullInputStream())
                : () -> open(path);
        copier.copy(name(path), content).ifPresent(entries::add);
      } else if (name(path).startsWith(Wal.SEQUENCES)
          || Stream.of(SegmentStage.values())
              .noneMatch(stage -> stage.directoryName().equals(child))) {
        addOthers(path, entries);
      }
    }
  }

  private String name(Path file) {
    return wal.root().relativize(file).toString();
  }
}
