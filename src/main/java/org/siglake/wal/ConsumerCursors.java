package org.siglake.wal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.siglake.storage.Disk;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable positions of a lane's consumers. Thread-safe, with one process to a name.
 *
 * <pre>
 * consumers/NAME.cursor      the line "siglake-cursor 1", and then a {@link Frontier}
 * consumers/NAME.lock        held while the consumer is open
 * consumers/NAME.overtaken   an empty sign that segments ahead of the cursor were deleted
 * </pre>
 */
public final class ConsumerCursors {
  private static final Logger LOG = LoggerFactory.getLogger(ConsumerCursors.class);
  private static final String DIRECTORY = "consumers";
  private static final String HEADING = "siglake-cursor 1\n";
  private static final String CURSOR = ".cursor";

  private static final String LOCK = ".lock";
  private static final String OVERTAKEN = ".overtaken";

  private final Disk disk;
  private final Path lane;

  public ConsumerCursors(Wal wal, Lane lane) {
    this.disk = wal.disk();
    this.lane = wal.directory(lane);
  }

  public Path directory() {
    return lane.resolve(DIRECTORY);
  }

  /** Every consumer's position. One that cannot be read counts as having passed nothing. */
  public Map<String, Frontier> all() throws IOException {
    Map<String, Frontier> positions = new HashMap<>();
    for (String name : names()) {
      try {
        read(name).ifPresent(position -> positions.put(name, position));
      } catch (IOException e) {
        LOG.warn("{}", e.getMessage());
        positions.put(name, Frontier.START);
      }
    }
    return positions;
  }

  List<Path> unreadable() throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : names()) {
      try {
        read(name);
      } catch (IOException e) {
        files.add(file(name, CURSOR));
      }
    }
    return files;
  }

  Optional<Frontier> read(String name) throws IOException {
    Path file = file(name, CURSOR);
    try {
      String text = Files.readString(file);
      if (!text.startsWith(HEADING)) {
        throw new IOException("The cursor %s is damaged, or from a newer release.".formatted(file));
      }
      return Optional.of(Frontier.parse(text.substring(HEADING.length())));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new IOException(
          "The cursor %s is damaged. Delete it to start over.".formatted(file), e);
    }
  }

  void write(String name, Frontier position) throws IOException {
    disk.replace(file(name, CURSOR), (HEADING + position).getBytes(UTF_8));
  }

  Optional<Closeable> tryLock(String name) throws IOException {
    disk.ensureDirectories(lane, DIRECTORY);
    return disk.tryLock(file(name, LOCK));
  }

  public void markOvertaken(String name) throws IOException {
    disk.write(file(name, OVERTAKEN), 0);
    disk.syncDirectory(directory());
  }

  boolean isOvertaken(String name) {
    return Files.exists(file(name, OVERTAKEN));
  }

  void clearOvertaken(String name) throws IOException {
    disk.delete(file(name, OVERTAKEN));
  }

  void delete(String name) throws IOException {
    for (String suffix : List.of(CURSOR, OVERTAKEN, LOCK)) {
      disk.delete(file(name, suffix));
    }
  }

  private List<String> names() throws IOException {
    return Wal.list(directory(), Optional::of).stream()
        .filter(file -> file.endsWith(CURSOR))
        .map(file -> file.substring(0, file.length() - CURSOR.length()))
        .toList();
  }

  private Path file(String name, String suffix) {
    return directory().resolve(name + suffix);
  }
}
