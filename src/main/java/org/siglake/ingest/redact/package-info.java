/** Takes secrets out of rows before they are stored. */
@NamedInterface
@NullMarked
package org.siglake.ingest.redact;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
