/** Deletes the snapshots, files, segments and records that nothing needs. */
@NamedInterface("cleanup")
@NullMarked
package org.siglake.retention.cleanup;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
