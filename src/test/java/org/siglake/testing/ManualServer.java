package org.siglake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.siglake.cli.server.Server;
import org.siglake.compaction.drain.Compactor;
import org.siglake.mapping.IndexId;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.retention.cleanup.CopyCleanup;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.cleanup.RecordCleanup;
import org.siglake.retention.cleanup.WalCleanup;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.write.WalWriter;
import org.springframework.boot.SpringApplication;
import org.springframework.context.support.GenericApplicationContext;

/** A test server whose schedules do not run, so that a test takes each background step itself. */
public final class ManualServer extends TestServer {
  public static final Duration GRACE = Duration.ofMinutes(65);

  public final ShiftedClock clock;
  public final HookedDisk disk;

  ManualServer(Server server) {
    super(server);
    this.clock = bean(ShiftedClock.class);
    this.disk = bean(HookedDisk.class);
  }

  public static ManualServer start(Path dataDirectory, String... flags) {
    return start(dataDirectory, new ShiftedClock(), flags);
  }

  public static ManualServer start(Path dataDirectory, ShiftedClock clock, String... flags) {
    return new ManualServer(
        Server.start(application(arguments("serve", dataDirectory, flags), clock)));
  }

  static SpringApplication application(List<String> arguments, ShiftedClock clock) {
    List<String> sealingLate = new ArrayList<>(arguments);
    sealingLate.add("--wal-max-age-secs=600");
    SpringApplication application = Commands.application(sealingLate);
    application.addInitializers(
        (GenericApplicationContext context) -> {
          context.registerBean(ShiftedClock.class, () -> clock, bean -> bean.setPrimary(true));
          context.registerBean(HookedDisk.class, HookedDisk::new, bean -> bean.setPrimary(true));
          context.addBeanFactoryPostProcessor(
              beans ->
                  Stream.of(beans.getBeanDefinitionNames())
                      .filter(name -> name.endsWith("Schedule"))
                      .forEach(context::removeBeanDefinition));
        });
    return application;
  }

  /** A bean as a new process would have it, with nothing remembered. */
  public <T> T fresh(Class<T> type) {
    return context().getAutowireCapableBeanFactory().createBean(type);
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
