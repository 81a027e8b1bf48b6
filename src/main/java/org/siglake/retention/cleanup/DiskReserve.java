package org.siglake.retention.cleanup;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/**
 * Holds a little of a local warehouse's disk back, since it takes commits to free a disk that is
 * full. Ingest leaves room for them, but other programs and large queries may not. It is given up a
 * slice at a time, as whatever filled the disk soon takes the room that appears. Thread-safe.
 */
@Component
public final class DiskReserve {
  private static final Logger LOG = LoggerFactory.getLogger(DiskReserve.class);
  private static final int SLICES = 8;
  private static final long MOST_BYTES = DataSize.ofMegabytes(16).toBytes();
  private static final int MOST_PERCENT = 1;
  private static final Pattern FULL =
      Pattern.compile("No space left|quota exceeded|disk is full|SQLITE_IOERR_(WRITE|SHMSIZE)");

  private final RecordStore slices;
  private final Warehouse warehouse;
  private volatile boolean whole;

  DiskReserve(RecordStore records, Warehouse warehouse) {
    this.warehouse = warehouse;
    this.slices = records.folder("reserve");
  }

  /** Sets the room aside, as far as there is any. */
  public void fill() {
    if (whole || !slices.location("0").startsWith("file:")) {
      return;
    }
    try {
      int sliceBytes = sliceBytes(Files.getFileStore(warehouse.localDirectory()).getTotalSpace());
      Set<String> present = new HashSet<>();
      for (ListedFile slice : slices.files()) {
        if (slice.bytes() > sliceBytes) {
          slices.deleteFile(slice.key().name());
        } else {
          present.add(slice.key().name());
        }
      }
      for (int slice = 0; slice < SLICES; slice++) {
        if (!present.contains(Integer.toString(slice))) {
          // Random, or a file system that compresses would set nothing aside.
          byte[] bytes = new byte[sliceBytes];
          ThreadLocalRandom.current().nextBytes(bytes);
          slices.writeFile(Integer.toString(slice), out -> out.write(bytes));
        }
      }
      whole = true;
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("There is no room for the whole reserve", e);
    }
  }

  static int sliceBytes(long diskBytes) {
    return (int) (Math.min(MOST_BYTES, diskBytes / 100 * MOST_PERCENT) / SLICES);
  }

  /** For taking files out of a table. It leaves half for the commits that let them be deleted. */
  public void lendHalf(IORunnable work) throws IOException {
    lend(work, SLICES / 2);
  }

  void lendAll(IORunnable work) throws IOException {
    lend(work, 0);
  }

  private void lend(IORunnable work, int slicesKept) throws IOException {
    while (true) {
      try {
        work.run();
        return;
      } catch (IOException | RuntimeException e) {
        List<ListedFile> left = isFull(e) ? slices.files() : List.of();
        if (left.size() <= slicesKept) {
          throw e;
        }
        LOG.warn("The disk is full. Giving up {} bytes of the reserve.", left.get(0).bytes());
        whole = false;
        slices.deleteFile(left.get(0).key().name());
      }
    }
  }

  private static boolean isFull(Exception failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> FULL.matcher(String.valueOf(cause.getMessage())).find());
  }
}
