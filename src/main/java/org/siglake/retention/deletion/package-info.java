/** Delete tasks: their routes, their records, and the job that runs them. */
@NamedInterface("deletion")
@NullMarked
package org.siglake.retention.deletion;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
