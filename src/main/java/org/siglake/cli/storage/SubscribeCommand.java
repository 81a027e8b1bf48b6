package org.siglake.cli.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.catalog.Indexes;
import org.siglake.cli.server.Server;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.freshness.Subscription;
import org.siglake.freshness.SubscriptionCursor;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.storage.Disk;
import org.siglake.table.files.IncrementalScan;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code siglake subscribe}. It reads the catalog and the warehouse, and needs no server. */
@Command(
    name = "subscribe",
    description = "Prints a table's rows as NDJSON, as they are committed.")
public final class SubscribeCommand extends StorageCommand {
  private static final Duration POLL = Duration.ofMillis(500);

  @Option(
      names = "--table",
      required = true,
      paramLabel = "ID",
      converter = Table.class,
      description = "The table to follow.")
  private IndexId table;

  @Option(
      names = "--tenant",
      defaultValue = "default",
      paramLabel = "ID",
      description = "Whose table it is.")
  private TenantId tenant;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = Time.class,
      description =
          "First print the stored rows from this event time on, unless there is a cursor.")
  private @Nullable Instant since;

  @Option(
      names = "--cursor-file",
      paramLabel = "FILE",
      description = "Resume from this file, and keep it up to date.")
  private @Nullable Path cursorFile;

  @Option(names = "--once", description = "Exit once all that is committed has been printed.")
  private boolean once;

  @Override
  public Integer call() {
    try (Server server = open()) {
      ApplicationContext beans = server.context();
      follow(
          new Subscription(
              beans.getBean(Indexes.class),
              beans.getBean(TableFiles.class),
              beans.getBean(IncrementalScan.class),
              beans.getBean(BufferAllocator.class),
              new TableId(tenant, table),
              new Printer(beans.getBean(Disk.class))));
      return 0;
    } catch (NotFoundException e) {
      throw Failures.explain(e);
    } catch (IOException | UncheckedIOException e) {
      throw ErrorCode.INTERNAL.error(e, "Cannot follow \"%s\": %s", table, e);
    }
  }

  private void follow(Subscription subscription) throws IOException {
    Optional<SubscriptionCursor> stored =
        cursorFile == null ? Optional.empty() : SubscriptionCursor.read(cursorFile);
    SubscriptionCursor cursor =
        subscription.catchUp(stored.isPresent() ? stored.get() : subscription.start(since));
    while (!once && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(POLL.toNanos());
      cursor = subscription.catchUp(cursor);
    }
  }

  private final class Printer implements Subscription.Listener {
    private static final int ROWS_PER_CHECK = 1024;

    private final PrintWriter out = spec.commandLine().getOut();
    private final Disk disk;
    private long rows;

    Printer(Disk disk) {
      this.disk = disk;
    }

    @Override
    public void row(ByteBuilder json) {
      out.append(json.toString()).append('\n');
      if (++rows % ROWS_PER_CHECK == 0) {
        flush();
      }
    }

    /** The rows first: the cursor must never be ahead of what has left this process. */
    @Override
    public void reached(SubscriptionCursor cursor) throws IOException {
      flush();
      if (cursorFile != null) {
        cursor.write(disk, cursorFile.toAbsolutePath());
      }
    }

    private void flush() {
      if (out.checkError()) {
        throw ErrorCode.INTERNAL.error("Standard output is closed or full.");
      }
    }
  }

  static final class Table implements ITypeConverter<IndexId> {
    @Override
    public IndexId convert(String text) {
      return IndexId.tryParse(text)
          .orElseThrow(
              () -> new TypeConversionException("'%s' is not the id of a table".formatted(text)));
    }
  }

  static final class Time implements ITypeConverter<Instant> {
    @Override
    public Instant convert(String text) {
      try {
        return text.contains(":")
            ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
            : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();

      } catch (DateTimeParseException e) {
        throw new TypeConversionException(
            "'%s' is not a time such as 2026-10-01T12:00:00Z or 2026-10-01".formatted(text));
      }
    }
  }
}
