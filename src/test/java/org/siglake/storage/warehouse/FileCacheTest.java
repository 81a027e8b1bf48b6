package org.siglake.storage.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.reflect.Reflection;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.Pin;
import org.siglake.storage.ScratchDirectory;
import org.siglake.testing.Seeds;
import org.springframework.util.unit.DataSize;

class FileCacheTest {
  private static final int FILE_BYTES = 100;
  private static final int FILES = 10;

  private final MeterRegistry metrics = new SimpleMeterRegistry();
  @TempDir Path directory;
  private ObjectStore store;
  private FileCache cache;

  /** The cache has room for three files. */
  @BeforeEach
  void open() throws IOException {
    store = new DirectoryStore(new LocalDisk(), directory.resolve("warehouse"));
    for (int file = 0; file < FILES; file++) {
      write(file, bytes(file));
    }
    ScratchDirectory copies = ScratchDirectory.claim(new LocalDisk(), directory.resolve("cache"));
    cache = new FileCache(store, copies, DataSize.ofBytes(3 * FILE_BYTES), metrics);
  }

  @AfterEach
  void close() throws IOException {
    cache.close();
    assertThat(directory.resolve("cache")).isEmptyDirectory();
  }

  @Test
  void evictsTheFileThatWasUsedLongestAgo() {
    IntStream.of(0, 1, 2, 0, 3).forEach(file -> pin(file).close());
    assertThat(cached()).containsExactly(0, 2, 3);
    assertThat(metrics.counter("siglake.cache.fetched.files").count()).isEqualTo(4);
  }

  @Test
  void evictsChosenFilesUnlessTheyArePinned() {
    pin(0, 1).close();
    try (Pin unused = pin(2)) {
      cache.evict(lengths(1, 2).keySet());
    }
    assertThat(cached()).containsExactly(0, 2);
    assertThat(cache.copies()).isEqualTo(lengths(0, 2).keySet());
  }

  @Test
  void waitsForRoomThatAnotherPinHoldsUntilItGivesUp() {
    try (Pin unused = pin(0, 1)) {
      Runnable givingUp =
          () -> {
            throw new IllegalStateException("out of time");
          };
      assertThatThrownBy(() -> cache.pin(lengths(2, 3), givingUp)).hasMessage("out of time");
      assertThat(cached()).containsExactly(0, 1);
    }
    cache.pin(lengths(2, 3), pin(0, 1)::close).close();
    assertThat(cached()).hasSize(3).contains(2, 3);
  }

  @Test
  void refusesMoreThanItCanHold() {
    assertThatThrownBy(() -> pin(0, 1, 2, 3))
        .hasMessageContainingAll("400 bytes", "holds 300", "--cache-max-bytes");
    assertThat(cached()).isEmpty();
  }

  @Test
  void keepsNothingOfAFileThatCameCutShort() throws IOException {
    write(0, new byte[FILE_BYTES - 1]);
    assertThatThrownBy(() -> pin(0, 1)).hasRootCauseMessage("It has 99 bytes, not 100");
    assertThat(cached()).doesNotContain(0);

    write(0, bytes(0));
    pin(0, 2, 3).close();
    assertThat(path(0)).hasBinaryContent(bytes(0));
  }

  @Test
  void pinnedFilesAreWholeWhileRivalsEvictTheRest() {
    List<CompletableFuture<Void>> readers = new ArrayList<>();
    for (int run = 0; run < 4; run++) {
      Random random = Seeds.random(run);
      readers.add(
          CompletableFuture.runAsync(() -> readAtRandom(random), work -> new Thread(work).start()));
    }
    readers.forEach(CompletableFuture::join);
    assertThat(cached()).hasSize(3);
  }

  @Test
  void smallPinDoesNotWaitForAllTheDownloadsOfALargeOne() throws IOException {
    int small = 3 * FileCache.DOWNLOADS;
    for (int file = FILES; file <= small; file++) {
      write(file, bytes(file));
    }
    List<Object> begun = new CopyOnWriteArrayList<>();
    Semaphore gate = new Semaphore(0);
    ObjectStore slow =
        Reflection.newProxy(
            ObjectStore.class,
            (proxy, method, arguments) -> {
              begun.add(arguments[0]);
              gate.acquire();
              return method.invoke(store, arguments);
            });
    cache.close();
    ScratchDirectory copies = ScratchDirectory.claim(new LocalDisk(), directory.resolve("cache"));
    cache = new FileCache(slow, copies, DataSize.ofMegabytes(1), metrics);
    CompletableFuture<Pin> large =
        CompletableFuture.supplyAsync(() -> pin(IntStream.range(0, small).toArray()));
    await().until(() -> begun.size() == FileCache.DOWNLOADS);

    // Each check lets one more download end, and the next begin.
    Runnable oneMore =
        () -> {
          int before = begun.size();
          if (begun.contains(key(small))) {
            gate.release(small + 1);
          } else {
            gate.release();
            await().until(() -> begun.size() > before);
          }
        };
    cache.pin(lengths(small), oneMore).close();
    large.join().close();

    assertThat(begun.indexOf(key(small))).isLessThan(FileCache.DOWNLOADS + 2);
  }

  private void readAtRandom(Random random) {
    for (int round = 0; round < 100; round++) {
      int[] files = random.ints(1 + random.nextInt(3), 0, FILES).distinct().toArray();
      try (Pin unused = pin(files)) {
        IntStream.of(files).forEach(file -> assertThat(path(file)).hasBinaryContent(bytes(file)));
        assertThat(metrics.get("siglake.cache.bytes").gauge().value())
            .isLessThanOrEqualTo(3 * FILE_BYTES);
      }
    }
  }

  private Pin pin(int... files) {
    return cache.pin(lengths(files), () -> {});
  }

  private List<Integer> cached() {
    return IntStream.range(0, FILES).filter(file -> Files.exists(path(file))).boxed().toList();
  }

  private void write(int file, byte[] bytes) throws IOException {
    store.replace(key(file), out -> out.write(bytes));
  }

  private Path path(int file) {
    return cache.directory().resolve(key(file).toString());
  }

  private static Map<WarehouseKey, Long> lengths(int... files) {
    return IntStream.of(files)
        .boxed()
        .collect(Collectors.toMap(FileCacheTest::key, file -> (long) FILE_BYTES));
  }

  private static WarehouseKey key(int file) {
    return WarehouseKey.ROOT.child("acme", "logs", "data", file + ".parquet");
  }

  private static byte[] bytes(int file) {
    byte[] bytes = new byte[FILE_BYTES];
    new Random(file).nextBytes(bytes);
    return bytes;
  }
}
