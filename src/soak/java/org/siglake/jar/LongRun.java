package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.storage.database.Statements;
import org.siglake.testing.JarServer;
import org.siglake.testing.Services;

/**
 * Two processes of each role on Postgres and S3, under load, while one of each is killed and each
 * service is stopped. Its name keeps it out of the suites: {@code .ci/long-run} starts it.
 */
@Tag("services")
class LongRun {
  private static final List<String> ROLES = List.of("ingest-server", "compactor", "query-server");
  private static final Duration OUTAGE = Duration.ofSeconds(30);
  private static final Duration WRITE_PAUSE = Duration.ofMillis(600);

  private final Services services = new Services();
  private final Map<String, List<JarServer>> replicas = new LinkedHashMap<>();

  /** Holds the servers' logs. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @AfterEach
  void killAll() {
    replicas.values().forEach(pair -> pair.forEach(JarServer::kill));
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void keepsEveryAcknowledgedRowOnceAndNeverCountsOneTwice() throws IOException {
    for (String role : ROLES) {
      replicas.put(role, new CopyOnWriteArrayList<>());
      replicas.get(role).add(launch(role));
      replicas.get(role).add(launch(role));
    }
    List<JarServer> ingesters = replicas.get("ingest-server");
    List<JarServer> queryServers = replicas.get("query-server");
    Traffic.createIndexes(queryServers.get(0));

    Traffic traffic = new Traffic();
    Clients clients = traffic.start(ingesters, queryServers, WRITE_PAUSE);
    try (clients) {
      awaitCommits();
      for (String role : ROLES) {
        replicas.get(role).get(0).kill();
        awaitCommits();
        replicas.get(role).set(0, launch(role));
        awaitCommits();
      }
      interrupt("postgres", traffic);
      interrupt("s3", traffic);
      // No ingester is left to recover what the second has not sealed.
      stopInGoodOrder(ingesters.get(0));
      ingesters.get(1).kill();
    }
    patiently().until(() -> waitingSegments() == 0);

    assertThat(clients.faults).isEmpty();
    for (JarServer server : queryServers) {
      check(server, traffic);
    }
    report(traffic);
    for (String role : List.of("query-server", "compactor")) {
      for (JarServer server : replicas.get(role)) {
        stopInGoodOrder(server);
      }
    }
  }

  private JarServer launch(String role) throws IOException {
    Path wal = directory.resolve("wal");
    String[] flags =
        services.flags(
            "--data-dir=" + Files.createTempDirectory(directory, role),
            (role.equals("query-server") ? "--query-wal-buffer-dir=" : "--wal=") + wal,
            "--memory-limit=1GiB",
            "--wal-max-age-secs=1",
            "--commit-max-age-secs=2");
    return JarServer.launch(directory, ObjectArrays.concat(role, flags));
  }

  private void interrupt(String service, Traffic traffic) throws IOException {
    long acknowledged = traffic.ledger.acknowledgedRows();
    int unacknowledged = traffic.unacknowledged.get();
    control("stop", service);
    Instant end = Instant.now().plus(OUTAGE);
    patiently().until(() -> Instant.now().isAfter(end));
    long meanwhile = traffic.ledger.acknowledgedRows() - acknowledged;
    assertThat(meanwhile).isPositive();
    assertThat(traffic.unacknowledged).hasValue(unacknowledged);

    control("start", service);
    Stopwatch healing = Stopwatch.createStarted();
    int answered = traffic.answered.get();
    patiently().until(() -> traffic.answered.get() > answered + 1);
    System.out.printf(
        "%s away for %d s: %d rows acknowledged meanwhile, queries answered %d ms after its return%n",
        service, OUTAGE.toSeconds(), meanwhile, healing.elapsed().toMillis());
    awaitCommits();
  }

  private static void control(String action, String service) throws IOException {
    String state = System.getenv("SIGLAKE_TEST_SERVICES_DIR");
    Process script =
        new ProcessBuilder(".ci/services", state, action, service)
            .redirectErrorStream(true)
            .redirectOutput(Path.of(state, "control.log").toFile())
            .start();
    assertThat(script.onExit().join().exitValue()).as("%s %s", action, service).isZero();
  }

  /** Waits until each table has had three more commits. */
  private void awaitCommits() {
    for (int round = 0; round < 3; round++) {
      List<String> before = versions();
      patiently().until(() -> Collections.disjoint(before, versions()));
    }
  }

  private List<String> versions() {
    return new Statements(services.database())
        .select(
            "SELECT metadata_location FROM iceberg_tables WHERE table_name LIKE 'run-%'",
            row -> row.getString(1));
  }

  private long waitingSegments() {
    return Traffic.TABLES.stream()
        .map(directory.resolve("wal/lanes/default")::resolve)
        .flatMap(lane -> Stream.of("active", "sealed", "processing").map(lane::resolve))
        .mapToLong(stage -> stage.toFile().list().length)
        .sum();
  }

  private static void check(JarServer server, Traffic traffic) {
    Ledger.Comparison rows = traffic.ledger.compare(server);
    assertThat(rows).matches(Ledger.Comparison::isExact, "each row once");
    System.out.printf("%d rows stored, each once%n", rows.stored());
  }

  private void report(Traffic traffic) {
    List<Duration> refusals = traffic.refusals.stream().sorted().toList();
    assertThat(refusals).isNotEmpty();
    System.out.printf(
        "%d rows acknowledged, %d batches met a dead server%n"
            + "%d queries answered, %d were refused (median %d ms, slowest %d ms)%n",
        traffic.ledger.acknowledgedRows(),
        traffic.unacknowledged.get(),
        traffic.answered.get(),
        refusals.size(),
        refusals.get(refusals.size() / 2).toMillis(),
        refusals.get(refusals.size() - 1).toMillis());
    for (JarServer compactor : replicas.get("compactor")) {
      System.out.printf(
          "A compactor has made %d commits and %d merges%n",
          (long) compactor.metric("siglake_compactor_commits_total"),
          (long) compactor.metric("siglake_compactor_merges_total"));
    }
  }

  private static void stopInGoodOrder(JarServer server) throws IOException {
    int logged = server.output().length();
    server.terminate();
    assertThat(server.output().substring(logged)).doesNotContain("ERROR", "still at work");
  }

  private static ConditionFactory patiently() {
    return await().atMost(Duration.ofMinutes(3)).pollInterval(Duration.ofMillis(500));
  }
}
