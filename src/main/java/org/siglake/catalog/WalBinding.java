package org.siglake.catalog;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.Background;
import org.siglake.table.Tables;
import org.siglake.wal.Wal;
import org.siglake.wal.write.WalWriter;
import org.springframework.stereotype.Component;

/**
 * Ties the catalog to the WAL that the ingest servers write. A process that looks at another
 * directory would find no waiting rows there, and take that for the truth. Thread-safe.
 */
@Component
public final class WalBinding implements AutoCloseable {
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final Background retries = new Background("wal-binding");
  private final Wal wal;
  private final Tables tables;
  private final Supplier<Optional<String>> declared;

  /** In a process that writes to the WAL, this declares its directory to be the one. */
  public WalBinding(Wal wal, Tables tables, Optional<WalWriter> localWriter) throws IOException {
    this.wal = wal;
    this.tables = tables;
    this.declared = Suppliers.memoizeWithExpiration(tables::walIdentity, Duration.ofSeconds(1));
    if (localWriter.isPresent()) {
      declare(wal.identity());
    }
  }

  /** Ingest does not wait for the catalog. */
  private void declare(String identity) {
    try {
      tables.setWalIdentity(identity);
    } catch (SiglakeException e) {
      retries.after(RETRY, () -> declare(identity));
    }
  }

  @Override
  public void close() {
    retries.close();
  }

  /** Whether this process is known to look at the WAL that the ingest servers write. */
  public boolean holds() {
    return tables.walIdentity().filter(wal::hasIdentity).isPresent();
  }

  public void require() {
    if (tables.walIdentity().filter(identity -> !wal.hasIdentity(identity)).isPresent()) {
      throw ErrorCode.INTERNAL.error(mismatch());
    }
  }

  /** Whether this process looks at another directory. It asks the catalog once a second at most. */
  public boolean isBrokenLately() {
    return declared.get().filter(identity -> !wal.hasIdentity(identity)).isPresent();
  }

  public String mismatch() {
    return ("This needs the WAL that the ingest servers write, and %s is not it."
            + " Start this process with their --wal.")
        .formatted(wal.root());
  }
}
