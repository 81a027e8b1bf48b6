package org.siglake.cli.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.catalog.Rejects;
import org.siglake.check.Check;
import org.siglake.check.Finding;
import org.siglake.cli.Main;
import org.siglake.datafile.parquet.Tampering;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Damage;
import org.siglake.testing.FileTree;
import org.siglake.testing.TestServer;
import org.springframework.util.FileSystemUtils;

/** Each test has a copy of a data directory with three commits and four segments that wait. */
@Tag("services")
class CheckTest {
  @TempDir static Path original;
  @TempDir Path directory;

  private record Run(int status, List<String> lines) {
    String about(Path file) {
      List<String> found =
          lines.stream().filter(line -> line.contains(": " + file + ": ")).toList();
      assertThat(found).as("%s in %s", file, lines).hasSize(1);
      return found.get(0);
    }
  }

  @BeforeAll
  static void fill() {
    try (TestServer server = TestServer.start(original)) {
      for (int day = 1; day <= 3; day++) {
        server.bulkCommitted("events", rows(day));
      }
      server.bean(Rejects.class).table(TenantId.DEFAULT);
    }
    try (TestServer ingest =
        TestServer.startRole("ingest-server", original, "--wal-max-events=2")) {
      for (int day = 4; day <= 7; day++) {
        ingest.bulk("events", rows(day));
      }
    }
  }

  @BeforeEach
  void copy() throws IOException {
    FileSystemUtils.copyRecursively(original, directory);
  }

  @Test
  void soundStorePassesAndIsLeftAsItWas() throws IOException {
    Map<Path, Integer> before = contents();
    Run run = run("check");

    assertThat(run.lines())
        .containsExactly("Problems: 0. Tables: 2. Sound data files: 3. Sound WAL segments: 7.");
    assertThat(run.status()).isZero();
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void namesEachFaultOfTheWalWithItsRemedy() throws IOException {
    List<Path> sealed = files("/sealed/.*");
    Damage.flipBit(sealed.get(0), 200, 0);
    Files.delete(sealed.get(1));
    Damage.giveNewerVersion(sealed.get(2));
    Path lane = sealed.get(0).getParent().getParent();
    Path falselyCommitted =
        Files.move(sealed.get(3), lane.resolve("committed").resolve(sealed.get(3).getFileName()));
    Files.copy(
        falselyCommitted,
        sealed
            .get(3)
            .resolveSibling(sealed.get(3).getFileName().toString().replace("4.wal", "5.wal")));
    List<Path> committed = files("/committed/.*");
    Damage.truncate(committed.get(0), 100);
    Files.delete(committed.get(2));
    Path cursor = Files.createDirectories(lane.resolve("consumers")).resolve("a.cursor");
    Files.writeString(cursor, "?");

    Run run = run("check");
    assertThat(run.status()).isOne();
    assertThat(run.about(sealed.get(0))).contains("2 of its 2 rows are lost");
    assertThat(run.about(sealed.get(1))).contains("missing", lane.resolve("damaged").toString());
    assertThat(run.about(sealed.get(2))).contains("version 3");
    assertThat(run.about(falselyCommitted)).contains("the table lacks it");
    assertThat(run.about(committed.get(0))).startsWith("note");
    assertThat(run.about(lane.resolve("sealed").resolve(committed.get(2).getFileName())))
        .contains("the WAL ends before it");
    assertThat(run.about(cursor)).contains("Delete it");
    assertThat(run.lines()).hasSize(8);
  }

  @Test
  void setAsideSegmentIsAProblemUntilItIsDeleted() throws IOException {
    Damage.flipBit(files("/sealed/.*").get(0), 200, 0);
    assertThat(run("compactor", "--once").status()).isZero();
    Path copy = files("/damaged/.*").get(0);

    assertThat(run("check").about(copy)).contains("problem", "set aside", "2 of its 2 rows");
    Files.delete(copy);
    Run run = run("check");
    assertThat(run.status()).isZero();
    assertThat(run.about(copy.getParent().resolveSibling("committed").resolve(copy.getFileName())))
        .contains("note", "for a consumer that lags 2 of its 2 rows are lost", "send none again");
  }

  @Test
  void namesEachFaultOfTheWarehouseForTheTenantsThatAreAskedFor() throws IOException {
    List<Path> data = files("\\.parquet");
    Damage.flipBit(data.get(0), 40, 0);
    Files.delete(data.get(1));
    Tampering.damage(data.get(2), new Random(1));
    Path record = directory.resolve("warehouse/_siglake/retired/acme/app/1_a.json");
    Files.createDirectories(record.getParent());
    Files.writeString(record, "{\"version\":1,\"fi");
    Path template = directory.resolve("warehouse/_siglake/config/index_templates/acme/t.json");
    Files.createDirectories(template.getParent());
    Files.writeString(template, "{");
    Path future =
        Files.createFile(data.get(0).getParent().resolveSibling("metadata/00099-a.metadata.json"));
    FileSystemUtils.deleteRecursively(directory.resolve("wal/identity"));

    Run run = run("check");
    assertThat(run.about(data.get(0)))
        .contains("checksum", "2 rows from 2026-01-01T00:00:00Z", "drop-file");
    assertThat(run.about(data.get(1))).contains("missing");
    assertThat(run.about(data.get(2))).contains("accelerator");
    assertThat(run.about(record)).contains("damaged");
    assertThat(run.about(future)).contains("The catalog is older");
    assertThat(run.about(directory.resolve("wal"))).contains("not the WAL");
    assertThat(run.lines()).anyMatch(line -> line.contains(template.toString())).hasSize(8);
    assertThat(run("check", "--tenant=acme").lines()).last().asString().startsWith("Problems: 3.");
  }

  @Test
  void refusesToFindNothingSound() throws IOException {
    assertThat(run("check", "--tenant=nobody").lines())
        .singleElement()
        .asString()
        .contains("nothing stored");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "check",
        "retention-sweep",
        "purge-dropped",
        "audit-rotate",
        "migrate-schema --dry-run",
        "subscribe --table=events --once"
      })
  void mistypedDirectoryIsRefusedAndNotMade(String command) throws IOException {
    FileSystemUtils.deleteRecursively(directory);

    Run run = run(command.split(" "));
    assertThat(run.status()).isOne();
    assertThat(run.lines()).singleElement().asString().contains("There is no catalog");
    assertThat(directory).doesNotExist();
  }

  @Test
  void tableGoesOnWithoutALostDataFileButNotWithoutASoundOne() throws IOException {
    List<Path> data = files("\\.parquet");
    Files.delete(data.get(0));

    assertThat(run("drop-file", "--apply", data.get(1).toString()).lines().get(0))
        .contains("can be read");
    assertThat(run("drop-file", data.get(0).toString()).lines().get(0))
        .contains("would lose 2 rows");
    assertThat(run("drop-file", "--apply", data.get(0).toString()).status()).isZero();
    assertWorksWith(12);
  }

  /** A link to itself stands in for a missing permission, which would not stop root. */
  @ParameterizedTest
  @ValueSource(strings = {"\\.parquet", "-m0\\.avro", "/events-.*\\.metadata\\.json"})
  void fileThatCannotBeOpenedIsNotTakenForLost(String ending) throws IOException {
    Path file = Iterables.getLast(files(ending));
    Path aside = Files.move(file, directory.resolve("aside"));
    Files.createSymbolicLink(file, file);

    assertThat(run("check").about(file)).contains("its permissions").doesNotContain("drop-file");
    Run drop = run("drop-file", "--apply", file.toString());
    assertThat(drop.lines()).singleElement().asString().contains("it may be sound");
    assertThat(drop.status()).isOne();

    Files.delete(file);
    Files.move(aside, file);
    assertWorksWith(14);
  }

  @Test
  void tableGoesOnWithoutALostManifest() throws IOException {
    Path manifest = files("-m0\\.avro").get(0);
    Damage.truncate(manifest, Files.size(manifest) - 30);

    assertThat(run("check").about(manifest)).contains("give up the rows that it lists");
    assertThat(run("drop-file", "--apply", manifest.toString()).lines())
        .containsExactly("default/events has lost its old snapshots, and 2 of its 6 rows.");
    assertWorksWith(12);
  }

  @Test
  void lastCommitIsUndoneAndMadeAgainWhenItsMetadataIsLost() throws IOException {
    Path metadata = Iterables.getLast(files("/events-.*\\.metadata\\.json"));
    Damage.truncate(metadata, 500);

    assertThat(run("check").about(metadata)).contains("undo the table's last commit");
    assertThat(run("drop-file", "--apply", metadata.toString()).status()).isZero();
    assertWorksWith(14);
  }

  @Test
  void lostTableOfRejectsHoldsNoRowOfAnotherBack() throws IOException {
    Files.delete(Iterables.getOnlyElement(files("/rejected_documents-.*\\.metadata\\.json")));

    run("compactor", "--once");
    assertThat(run("subscribe", "--once", "--table=events", "--since=2026-01-01").lines())
        .hasSize(14);
  }

  @Test
  void tableThatLosesItsOnlyMetadataFileIsMadeAgainAndTakesTheRowsThatWaited() throws IOException {
    try (TestServer server = TestServer.startRole("ingest-server", directory)) {
      server.bulk("fluentd", rows(1));
    }
    String wal = "--query-wal-buffer-dir=" + directory.resolve("wal");
    try (TestServer server = TestServer.startRole("query-server", directory, wal)) {
      assertThat(server.column("SELECT raw FROM fluentd")).containsExactlyInAnyOrder("a", "b");
    }
    Path metadata = Iterables.getOnlyElement(files("/fluentd-.*\\.metadata\\.json"));
    Damage.flipBit(metadata, 500, 0);

    assertThat(run("drop-file", "--apply", metadata.toString()).lines().get(0))
        .startsWith("default/fluentd has lost its config and no row");
    assertWorksWith(14);
    assertThat(run("subscribe", "--once", "--table=fluentd", "--since=2026-01-01").lines())
        .hasSize(2);
  }

  @Test
  void raisesNoAlarmBesideABusyServer() throws IOException {
    try (TestServer server = TestServer.start(directory, "--merge-quiet-secs=0")) {
      CompletableFuture<Void> work =
          CompletableFuture.runAsync(
              () -> {
                for (int round = 0; round < 8; round++) {
                  server.bulkCommitted("events", rows(1));
                  server.bulkCommitted("fluentd", rows(1));
                  String index = server.queryUrl() + "/api/v1/indexes/fluentd";
                  TestServer.expect(204, TestServer.send("DELETE", index, new byte[0]));
                }
              });
      List<Finding> findings = new ArrayList<>();
      do {
        server.bean(Check.class).run(tenant -> true, findings::add);
      } while (!work.isDone());
      work.join();
      assertThat(findings).isEmpty();
    }
  }

  private void assertWorksWith(int rows) {
    assertThat(run("compactor", "--once").status()).isZero();
    assertThat(run("check").lines()).singleElement().asString().startsWith("Problems: 0.");
    assertThat(run("subscribe", "--once", "--table=events", "--since=2026-01-01").lines())
        .hasSize(rows)
        .doesNotHaveDuplicates();
  }

  private Run run(String... arguments) {
    StringWriter out = new StringWriter();
    PrintWriter printer = new PrintWriter(out, true);
    List<String> call = new ArrayList<>(List.of(arguments));
    call.add("--data-dir=" + directory);
    int status =
        Main.commandLine(Map.of())
            .setOut(printer)
            .setErr(printer)
            .execute(call.toArray(String[]::new));
    return new Run(status, out.toString().lines().toList());
  }

  private List<Path> files(String ending) throws IOException {
    return FileTree.matching(directory, ending);
  }

  private Map<Path, Integer> contents() throws IOException {
    Map<Path, Integer> hashes = new HashMap<>();
    for (Path file : files("")) {
      hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
    }
    return hashes;
  }

  private static List<String> rows(int day) {
    String row = "{\"@timestamp\":\"2026-01-0%dT00:00:00Z\",\"message\":\"%s\"}";
    return List.of(row.formatted(day, "a"), row.formatted(day, "b"));
  }
}
