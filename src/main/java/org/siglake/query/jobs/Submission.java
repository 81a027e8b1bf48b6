package org.siglake.query.jobs;

import java.time.Instant;
import org.siglake.audit.AuditRecord;
import org.siglake.query.SqlRequest;
import org.siglake.query.admission.Arrival;
import org.siglake.query.admission.Ending;
import org.siglake.security.Identity;

/** The request of a job, with who made it, where and when. The catalog has it as JSON. */
record Submission(Identity caller, String endpoint, Instant arrived, SqlRequest request) {
  AuditRecord toAudit(Ending ending, Instant now) {
    return new Arrival(caller, endpoint, arrived)
        .toAudit(request.question(/* wantsRows= */ true), ending, now);
  }
}
