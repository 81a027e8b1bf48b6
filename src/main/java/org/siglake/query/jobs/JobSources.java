package org.siglake.query.jobs;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.siglake.mapping.TableId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.sql.SourceTable;
import org.siglake.table.Tables;

/**
 * Takes back the result of a job once a table that it read has had rows erased, or is deleted. No
 * one can tell which of a result's values came from those rows. Thread-safe.
 */
@RoleComponent(Roles.QUERY)
record JobSources(JobStore store, JobResults results, Tables tables) {
  private static final Pattern QUOTED_PATTERN = Pattern.compile("\"[\\w-]*+\\*");

  /** Returns whether the job has changed. */
  boolean withdrawIfErased(Job job) throws IOException {
    return withdrawIfErased(job, this::current);
  }

  void withdrawErased(List<Job> ended) throws IOException {
    Map<TableId, Optional<SourceTable>> known = new HashMap<>();
    for (Job job : ended) {
      withdrawIfErased(job, id -> known.computeIfAbsent(id, this::current));
    }
  }

  private boolean withdrawIfErased(Job job, Function<TableId, Optional<SourceTable>> current)
      throws IOException {
    if (!job.status().hasEnded()) {
      return false;
    }
    List<SourceTable> sources = requireNonNullElseGet(job.report().sources(), () -> adopt(job));
    for (SourceTable source : sources) {
      if (!current.apply(new TableId(job.tenant(), source.indexId())).equals(Optional.of(source))) {
        // The files first, since a job that is withdrawn is not looked at again.
        results.deleteAllAttempts(job);
        store.withdraw(
            job,
            "Rows of \"%s\" have been deleted since the job read it, so its result is gone too. Submit it again."
                .formatted(source.indexId()));
        return true;
      }
    }
    return false;
  }

  /** A job that has not recorded its tables may have read any that its text can name. */
  private List<SourceTable> adopt(Job job) {
    String sql =
        store.submission(job).map(it -> it.request().sql().toLowerCase(Locale.ROOT)).orElse("");
    boolean hasPattern = QUOTED_PATTERN.matcher(sql).find();
    List<SourceTable> all =
        tables.list(job.tenant()).stream()
            .filter(name -> sql.contains(name.value()) || (hasPattern && !name.isBuiltIn()))
            .flatMap(name -> tables.load(job.tenant(), name).stream())
            .map(table -> new SourceTable(table.id(), table.uuid(), 0))
            .toList();
    store.recordSources(job.havingRead(all));
    return all;
  }

  private Optional<SourceTable> current(TableId name) {
    return tables.load(name).map(SourceTable::of);
  }
}
