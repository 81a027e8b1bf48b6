package org.siglake.query.jobs;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.format.Spool;
import org.siglake.storage.warehouse.RecordStore;

/**
 * The results of jobs, in the warehouse. Each attempt has a file of its own, so that a server that
 * was given up for dead cannot replace the result of its successor. Thread-safe.
 */
@RoleComponent(Roles.QUERY)
final class JobResults {

  private final RecordStore records;

  JobResults(RecordStore records) {
    this.records = records.folder("jobs-v1");
  }

  void write(Job job, Spool result) throws IOException {
    records.of(job.tenant()).writeFile(name(job, job.attempt()), result::writeTo);
  }

  Optional<InputStream> open(Job job) throws IOException {
    return records.of(job.tenant()).openFile(name(job, job.attempt()));
  }

  void deleteAttempt(Job job) throws IOException {
    records.of(job.tenant()).deleteFile(name(job, job.attempt()));
  }

  void deleteAllAttempts(Job job) throws IOException {
    for (int attempt = 1; attempt <= job.attempt(); attempt++) {
      records.of(job.tenant()).deleteFile(name(job, attempt));
    }
  }

  private static String name(Job job, int attempt) {
    return job.id() + "-" + attempt + "." + job.format();
  }
}
