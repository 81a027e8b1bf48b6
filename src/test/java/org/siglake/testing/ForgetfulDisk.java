package org.siglake.testing;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.siglake.storage.Disk;
import org.siglake.storage.LocalDisk;
import org.springframework.util.FileSystemUtils;

/**
 * A disk that knows what has been synced, and can lose the rest as a power cut does. It works on
 * real files under one root, and takes what is there at the start to be synced.
 */
public final class ForgetfulDisk implements Disk {
  private final Disk real = new LocalDisk();
  private final Path root;
  private final Map<Path, Node> names = new HashMap<>();
  private final List<Node> nodes = new ArrayList<>();
  private final List<Closeable> locks = new ArrayList<>();
  private Node lastMovedOrDeleted;
  private volatile Fault fault = (operation, path) -> {};

  /** Runs before each operation, and may block it or make it fail. A failed write is half done. */
  public interface Fault {
    void before(String operation, Path path) throws IOException;
  }

  /** A file or directory, with the names it has had since its last durable one. Null is no name. */
  private static final class Node {
    final List<Path> history = new ArrayList<>(Collections.singletonList(null));
    boolean directory;
    byte[] synced = new byte[0];
    byte[] written = new byte[0];

    /** The bytes that a failed sync has dropped. As in Linux, no later one takes them up. */
    final BitSet dropped = new BitSet();

    void dropUnsynced() {
      for (int at = 0; at < written.length; at++) {
        dropped.set(at, at >= synced.length || written[at] != synced[at]);
      }
    }

    void sync(byte[] covered) {
      byte[] before = Arrays.copyOf(synced, covered.length);
      synced = covered.clone();
      dropped.stream().filter(at -> at < synced.length).forEach(at -> synced[at] = before[at]);
    }
  }

  public ForgetfulDisk(Path root) throws IOException {
    this.root = Files.createDirectories(root);
    try (Stream<Path> present = Files.walk(root)) {
      for (Path path : present.skip(1).toList()) {
        Node node = node(path);
        node.history.remove(0);
        node.directory = Files.isDirectory(path);
        node.written = node.directory ? node.written : Files.readAllBytes(path);
        node.synced = node.written;
      }
    }
  }

  public void inject(Fault next) {
    fault = next;
  }

  public void heal() {
    inject((operation, path) -> {});
  }

  @Override
  public void createDirectory(Path directory) throws IOException {
    fault.before("createDirectory", directory);
    synchronized (this) {
      real.createDirectory(directory);
      node(directory).directory = true;
    }
  }

  @Override
  public void write(Path file, long position, ByteBuffer... chunks) throws IOException {
    ByteBuffer all = ByteBuffer.allocate(Stream.of(chunks).mapToInt(ByteBuffer::remaining).sum());
    Stream.of(chunks).forEach(chunk -> all.put(chunk.duplicate()));
    all.flip();
    try {
      fault.before("write", file);
    } catch (IOException e) {
      all.limit(all.limit() / 2);
      throw e;
    } finally {
      synchronized (this) {
        node(file).dropped.clear((int) position, (int) position + all.remaining());
        real.write(file, position, all);
        node(file).written = Files.readAllBytes(file);
      }
    }
  }

  @Override
  public void truncate(Path file, long length) throws IOException {
    fault.before("truncate", file);
    synchronized (this) {
      real.truncate(file, length);
      node(file).written = Files.readAllBytes(file);
    }
  }

  @Override
  public void sync(Path file) throws IOException {
    // A sync covers what was written before it began, and no more.
    byte[] covered;
    Node node;
    synchronized (this) {
      node = node(file);
      covered = node.written;
    }
    try {
      fault.before("sync", file);
    } catch (IOException e) {
      synchronized (this) {
        node.dropUnsynced();
      }
      throw e;
    }
    synchronized (this) {
      node.sync(covered);
    }
  }

  @Override
  public void syncDirectory(Path directory) throws IOException {
    fault.before("syncDirectory", directory);
    synchronized (this) {
      for (Node node : nodes) {
        for (int step = node.history.size() - 1; step > 0; step--) {
          if (isIn(directory, node.history.get(step))
              || isIn(directory, node.history.get(step - 1))) {
            node.history.subList(0, step).clear();
            break;
          }
        }
      }
    }
  }

  @Override
  public void move(Path from, Path to) throws IOException {
    fault.before("move", from);
    synchronized (this) {
      real.move(from, to);
      Node node = names.remove(from);
      node.history.add(to);
      lastMovedOrDeleted = node;
      names.put(to, node);
    }
  }

  @Override
  public void delete(Path file) throws IOException {
    fault.before("delete", file);
    synchronized (this) {
      real.delete(file);
      Node node = names.remove(file);
      if (node != null) {
        node.history.add(null);
        lastMovedOrDeleted = node;
      }
    }
  }

  @Override
  public Optional<Closeable> tryLock(Path file) throws IOException {
    fault.before("tryLock", file);
    synchronized (this) {
      Optional<Closeable> lock = real.tryLock(file);
      lock.ifPresent(locks::add);
      return lock;
    }
  }

  /** Ends every process as {@code kill -9} would: the locks go, and the bytes stay. */
  public synchronized void kill() throws IOException {
    for (Closeable lock : locks) {
      lock.close();
    }
    locks.clear();
  }

  /** Makes the latest move or deletion durable ahead of all before it, as a file system may. */
  public synchronized void reorder() {
    List<Path> history = lastMovedOrDeleted.history;
    history.subList(0, history.size() - 1).clear();
  }

  /** Loses everything that was not synced. */
  public void cutPower() throws IOException {
    cutPower(
        new Random() {
          @Override
          public int nextInt(int bound) {
            return 0;
          }
        });
  }

  /** Loses some of what was not synced, and tears some of it. */
  public synchronized void cutPower(Random chance) throws IOException {
    kill();
    SortedMap<Path, Node> survivors = new TreeMap<>();
    for (Node node : nodes) {
      Path name = node.history.get(chance.nextInt(node.history.size()));
      node.synced = survivingBytes(node, chance);
      if (name != null) {
        survivors.put(name, node);
      }
    }
    FileSystemUtils.deleteRecursively(root);
    Files.createDirectories(root);
    names.clear();
    nodes.clear();
    for (var survivor : survivors.entrySet()) {
      if (Files.isDirectory(survivor.getKey().getParent())) {
        restore(survivor.getKey(), survivor.getValue());
      }
    }
    heal();
  }

  private void restore(Path path, Node node) throws IOException {
    if (node.directory) {
      Files.createDirectory(path);
    } else {
      Files.write(path, node.synced);
    }
    node.written = node.synced;
    node.dropped.clear();
    node.history.clear();
    node.history.add(path);
    names.put(path, node);
    nodes.add(node);
  }

  private static byte[] survivingBytes(Node node, Random chance) {
    int growth = node.written.length - node.synced.length;
    return switch (chance.nextInt(growth > 0 ? 4 : 2)) {
      case 0 -> node.synced;
      case 1 -> node.written;
      case 2 -> Arrays.copyOf(node.written, node.synced.length + chance.nextInt(growth));
      // The new length reached the disk, and the new bytes did not.
      default -> Arrays.copyOf(node.synced, node.written.length);
    };
  }

  private Node node(Path path) {
    return names.computeIfAbsent(
        path,
        name -> {
          Node node = new Node();
          node.history.add(name);
          nodes.add(node);
          return node;
        });
  }

  private static boolean isIn(Path directory, Path path) {
    return path != null && directory.equals(path.getParent());
  }
}
