package org.siglake.check;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;
import org.siglake.errors.Failures;
import org.siglake.mapping.TableId;
import org.siglake.storage.database.Statements;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.springframework.stereotype.Component;

/**
 * Verifies the WAL, the catalog and the warehouse, and changes nothing. Servers may be at work
 * meanwhile: what looks wrong is looked at again, and reported only if it is still the same.
 * Thread-safe.
 */
@Component
public record Check(
    Wal wal, Warehouse warehouse, Tables tables, RecordCheck records, Statements database) {

  /** How much was found sound, and how many problems there are. */
  public record Summary(int tables, int dataFiles, int segments, int problems) {}

  /** The tenants that have a table, a lane or a record. */
  public Set<TenantId> tenants() throws IOException {
    Set<TenantId> tenants = new HashSet<>(tables.tenants());
    wal.lanes().forEach(lane -> tenants.add(lane.tenant()));
    tenants.addAll(records.tenants());
    return tenants;
  }

  /** Reports each finding as soon as it is certain. */
  public Summary run(Predicate<TenantId> chosen, Consumer<Finding> report) throws IOException {
    AtomicInteger problems = new AtomicInteger();
    Consumer<Finding> counted =
        report.andThen(it -> problems.addAndGet(it.severity() == Finding.Severity.PROBLEM ? 1 : 0));
    database.run(Check::examineSqlite).forEach(counted);
    boolean ourWal = tables.walIdentity().map(wal::hasIdentity).orElse(true);
    if (!ourWal) {
      counted.accept(
          Finding.problem(
              wal.root(),
              "it is not the WAL that feeds this catalog",
              "Give the ingest servers' --wal. If that is lost, so are its uncommitted rows, and"
                  + " the next ingest server starts a new one."));
    }
    int segments = 0;
    for (TableId name : inOrder(wal.lanes().stream().map(Lane::table).toList(), chosen)) {
      Lane lane = Lane.of(name);
      LaneCheck check = new LaneCheck(wal, lane, ourWal ? () -> frontier(lane) : Optional::empty);
      twice(check::look).forEach(counted);
      segments += check.soundSegments();
    }
    List<TableId> names = inOrder(tables.versions().keySet(), chosen);
    int dataFiles = 0;
    for (TableId name : names) {
      TableCheck check = new TableCheck(warehouse, tables, name);
      twice(check::look).forEach(counted);
      dataFiles += check.soundFiles();
    }

    for (TenantId tenant : tenants().stream().filter(chosen).toList()) {
      twice(() -> records.look(tenant)).forEach(counted);
    }
    return new Summary(names.size(), dataFiles, segments, problems.get());
  }

  private static List<Finding> twice(IOSupplier<List<Finding>> look) throws IOException {
    List<Finding> first = look.get();
    return first.isEmpty()
        ? first
        : look.get().stream().filter(Set.copyOf(first)::contains).toList();
  }

  /** Nothing if the table cannot be loaded, which its own check tells of. */
  private Optional<Frontier> frontier(Lane lane) {
    try {
      return Optional.of(tables.frontier(lane));
    } catch (RuntimeException e) {
      Failures.throwIfOutage(e);
      return Optional.empty();
    }
  }

  private static List<TableId> inOrder(Collection<TableId> names, Predicate<TenantId> chosen) {
    return names.stream()
        .filter(name -> chosen.test(name.tenant()))
        .sorted(Comparator.comparing(TableId::toString))
        .toList();
  }

  /** Postgres has tools of its own for this. */
  private static List<Finding> examineSqlite(Connection connection) throws SQLException {
    if (!connection.getMetaData().getDatabaseProductName().equals("SQLite")) {
      return List.of();
    }
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("PRAGMA integrity_check(1)")) {
      String verdict = result.next() ? result.getString(1).replace('\n', ' ') : "no answer";
      String file = connection.getMetaData().getURL().replace("jdbc:sqlite:", "");
      return verdict.equals("ok")
          ? List.of()
          : List.of(Finding.problem(file, "it is damaged (" + verdict + ")", "Restore a backup."));
    }
  }
}
