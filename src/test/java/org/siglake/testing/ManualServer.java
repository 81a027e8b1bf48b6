package org.siglake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.siglake.cli.InProcessServer;
import org.siglake.compaction.drain.Compactor;
import org.siglake.mapping.IndexId;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.retention.cleanup.CopyCleanup;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.cleanup.RecordCleanup;
import org.siglake.retention.cleanup.WalCleanup;
import org.siglake.storage.Disk;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.write.WalWriter;
import org.springframework.context.support.GenericApplicationContext;

/** A whole server whose schedules do not run, so that a test takes each background step itself. */
public final class ManualServer extends TestServer {
  public static final Duration GRACE = Duration.ofMinutes(65);

  public final ShiftedClock clock;
  public final HookedDisk disk;
  private final GenericApplicationContext context;

  private ManualServer(
      InProcessServer server,
      GenericApplicationContext context,
      ShiftedClock clock,
      HookedDisk disk) {
    super(server.addresses(), server.routes(), server.stop());
    this.context = context;
    this.clock = clock;
    this.disk = disk;
  }

  public static ManualServer start(Path dataDirectory, String... flags) {
    return start(dataDirectory, new ShiftedClock(), flags);
  }

  public static ManualServer start(Path dataDirectory, ShiftedClock clock, String... flags) {
    List<String> arguments =
        new ArrayList<>(List.of("serve", "--data-dir=" + dataDirectory, "--wal-max-age-secs=600"));
    arguments.addAll(FREE_PORTS);
    arguments.addAll(List.of(flags));
    HookedDisk disk = new HookedDisk();
    AtomicReference<GenericApplicationContext> started = new AtomicReference<>();
    InProcessServer server =
        InProcessServer.start(
            arguments,
            context -> {
              started.set(context);
              context.registerBean(
                  "shiftedClock", Clock.class, () -> clock, bean -> bean.setPrimary(true));
              context.registerBean(
                  "hookedDisk", Disk.class, () -> disk, bean -> bean.setPrimary(true));
              context.addBeanFactoryPostProcessor(
                  beans ->
                      Stream.of(beans.getBeanDefinitionNames())
                          .filter(name -> name.endsWith("Schedule"))
                          .forEach(context::removeBeanDefinition));
            });
    return new ManualServer(server, started.get(), clock, disk);
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  /** A bean as a new process would have it, with nothing remembered. */
  public <T> T fresh(Class<T> type) {
    return context.getAutowireCapableBeanFactory().createBean(type);
  }

  public Optional<TableState> findTable(String index) {
    return bean(Tables.class).load(TenantId.DEFAULT, new IndexId(index));
  }

  public TableState table(String index) {
    return findTable(index).orElseThrow();
  }

  public void seal() {
    clock.advance(Duration.ofMinutes(10));
    bean(WalWriter.class).sealDue();
    clock.advance(Duration.ofMinutes(-10));
  }

  public void drain() throws IOException {
    seal();
    assertThat(bean(Compactor.class).drainAll()).isTrue();
  }

  /** Sends documents and commits them. */
  public void commit(String index, String... documents) throws IOException {
    bulk(index, List.of(documents));
    drain();
  }

  /** Runs all of the clean-up as if so much time had passed, and sets the clock back. */
  public void cleanUpAfter(Duration time) throws IOException {
    Cleanup cleanup = fresh(Cleanup.class);
    // It searches for orphans only once it has known a table for a while.
    assertThat(cleanup.pass(tenant -> true)).isTrue();
    clock.advance(time);
    try {
      bean(WalCleanup.class).deleteSegments(tenant -> true);
      assertThat(cleanup.pass(tenant -> true)).isTrue();
      bean(WalCleanup.class).removeSpentFences(tenant -> true);
      bean(CopyCleanup.class).run();
      bean(DroppedTables.class).purgeDue(tenant -> true);
      bean(RecordCleanup.class).run();
    } finally {
      clock.advance(time.negated());
    }
  }

  public Path folder(String index) {
    return Path.of(table(index).location().replaceFirst("^file://", ""));
  }
}
