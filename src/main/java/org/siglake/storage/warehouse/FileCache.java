package org.siglake.storage.warehouse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.storage.Pin;
import org.siglake.storage.ScratchDirectory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.unit.DataSize;

/**
 * Copies of a remote warehouse's data files, which never change. The copies never take more than
 * the capacity: the least recently used go first, and a pinned one stays. Thread-safe.
 *
 * <p>Room for all the files of a pin is taken at once, so two pins never wait for each other. Pins
 * take turns at the downloads, so one of few files does not wait for all those of a large one.
 */
final class FileCache implements LocalFiles {
  private static final Logger LOG = LoggerFactory.getLogger(FileCache.class);
  static final int DOWNLOADS = 16;
  private static final long CHECK_MILLIS = 50;

  private final ObjectStore store;
  private final ScratchDirectory directory;
  private final long capacity;
  private final Counter hits;
  private final Counter fetched;
  private final ExecutorService downloads =
      Executors.newFixedThreadPool(
          DOWNLOADS, new ThreadFactoryBuilder().setNameFormat("fetch-%d").setDaemon(true).build());
  private final Map<WarehouseKey, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
  private final Queue<Copy> queued = new PriorityQueue<>(Comparator.comparingLong(c -> c.turn));
  private long currentTurn;
  private long usedBytes;

  /** Guarded by the cache. */
  private static final class Copy {
    final WarehouseKey key;
    final long bytes;
    final long turn;
    int pins;
    boolean complete;
    @Nullable Throwable failure;

    Copy(WarehouseKey key, long bytes, long turn) {
      this.key = key;
      this.bytes = bytes;
      this.turn = turn;
    }
  }

  FileCache(ObjectStore store, ScratchDirectory directory, DataSize capacity, MeterRegistry metrics)
      throws IOException {
    this.store = store;
    this.directory = directory;
    this.capacity = capacity.toBytes();
    this.hits = metrics.counter("siglake.cache.hits");
    this.fetched = metrics.counter("siglake.cache.fetched.files");
    metrics.gauge("siglake.cache.bytes", this, FileCache::usedBytes);
    Files.createDirectories(directory.path());
  }

  @Override
  public Path directory() {
    return directory.path();
  }

  @Override
  public Pin pin(Map<WarehouseKey, Long> lengths, Runnable checkpoint) {
    long bytes = lengths.values().stream().mapToLong(Long::longValue).sum();
    if (bytes > capacity) {
      throw ErrorCode.TOO_LARGE.error(
          "This reads %d bytes of files, and the cache holds %d."
              + " Narrow the time range, or raise --cache-max-bytes.",
          bytes, capacity);
    }
    List<Copy> pinned = new ArrayList<>();
    Pin pin = () -> release(pinned);
    try {
      await(() -> reserve(lengths, pinned), checkpoint);
      await(() -> areComplete(pinned), checkpoint);
      return pin;
    } catch (RuntimeException | Error e) {
      pin.close();
      throw e;
    }
  }

  @Override
  public synchronized Set<WarehouseKey> copies() {
    return Set.copyOf(copies.keySet());
  }

  @Override
  public synchronized void evict(Set<WarehouseKey> files) {
    copies.values().stream()
        .filter(copy -> copy.pins == 0 && copy.complete && files.contains(copy.key))
        .toList()
        .forEach(this::remove);
  }

  @Override
  public void close() throws IOException {
    downloads.shutdownNow();
    synchronized (this) {
      directory.close();
    }
  }

  private void await(BooleanSupplier condition, Runnable checkpoint) {
    while (!holdsOrWait(condition)) {
      checkpoint.run();
    }
  }

  @SuppressWarnings("WaitNotInLoop")
  private synchronized boolean holdsOrWait(BooleanSupplier condition) {
    if (condition.getAsBoolean()) {
      return true;
    }
    try {
      wait(CHECK_MILLIS);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.UNAVAILABLE.error(e, "The wait for files was interrupted.");
    }
  }

  /** Pins every file and starts to fetch those that are missing, or changes nothing. */
  private boolean reserve(Map<WarehouseKey, Long> lengths, List<Copy> pinned) {
    if (!makeRoom(lengths)) {
      return false;
    }
    long turn = currentTurn;
    for (Map.Entry<WarehouseKey, Long> file : lengths.entrySet()) {
      Copy copy = copies.get(file.getKey());
      if (copy == null) {
        copy = new Copy(file.getKey(), file.getValue(), ++turn);
        enqueue(copy);
      } else {
        hits.increment();
      }
      copy.pins++;
      pinned.add(copy);
    }
    return true;
  }

  private boolean makeRoom(Map<WarehouseKey, Long> wanted) {
    long excess = usedBytes - capacity;
    for (Map.Entry<WarehouseKey, Long> file : wanted.entrySet()) {
      excess += copies.containsKey(file.getKey()) ? 0 : file.getValue();
    }
    List<Copy> victims = new ArrayList<>();
    for (Iterator<Copy> oldest = copies.values().iterator(); excess > 0 && oldest.hasNext(); ) {
      Copy copy = oldest.next();
      if (copy.pins == 0 && copy.complete && !wanted.containsKey(copy.key)) {
        victims.add(copy);
        excess -= copy.bytes;
      }
    }
    if (excess > 0) {
      return false;
    }
    victims.forEach(this::remove);
    return true;
  }

  private void enqueue(Copy copy) {
    downloads.execute(() -> fetch(nextInTurn()));
    queued.add(copy);
    copies.put(copy.key, copy);
    usedBytes += copy.bytes;
  }

  private synchronized Copy nextInTurn() {
    Copy copy = queued.remove();
    currentTurn = copy.turn;
    return copy;
  }

  private void fetch(Copy copy) {
    try {
      if (!begin(copy)) {
        return;
      }
      try (InputStream in = store.input(copy.key, copy.bytes).newStream()) {
        long bytes = Files.copy(in, path(copy), StandardCopyOption.REPLACE_EXISTING);
        if (bytes != copy.bytes) {
          throw new IOException("It has %d bytes, not %d".formatted(bytes, copy.bytes));
        }
      }
      fetched.increment();
      end(copy, null);
    } catch (IOException | RuntimeException | Error e) {
      end(copy, e);
    }
  }

  /** Returns false if whoever wanted the file has given up. */
  private synchronized boolean begin(Copy copy) throws IOException {
    if (copy.pins == 0 || downloads.isShutdown()) {
      end(copy, new CancellationException());
      return false;
    }
    Files.createDirectories(path(copy).getParent());
    return true;
  }

  private synchronized void end(Copy copy, @Nullable Throwable failure) {
    copy.complete = failure == null;
    copy.failure = failure;
    if (failure != null) {
      remove(copy);
    }
    notifyAll();
  }

  private boolean areComplete(List<Copy> pinned) {
    for (Copy copy : pinned) {
      if (copy.failure != null) {
        throw new IllegalStateException("Cannot fetch " + store.location(copy.key), copy.failure);
      }
    }
    return pinned.stream().allMatch(copy -> copy.complete);
  }

  private synchronized void release(List<Copy> pinned) {
    pinned.forEach(copy -> copy.pins--);
    pinned.clear();
    notifyAll();
  }

  private void remove(Copy copy) {
    copies.remove(copy.key);
    usedBytes -= copy.bytes;
    try {
      Files.deleteIfExists(path(copy));
    } catch (IOException e) {
      LOG.warn("Cannot delete {} from the cache: {}", path(copy), e.toString());
    }
  }

  private synchronized double usedBytes() {
    return (double) usedBytes;
  }

  private Path path(Copy copy) {
    return directory.path().resolve(copy.key.toString());
  }
}
