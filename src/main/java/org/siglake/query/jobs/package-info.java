/** Batch jobs: their rows in the catalog database, their runs and their results. */
@NamedInterface("jobs")
@NullMarked
package org.siglake.query.jobs;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
