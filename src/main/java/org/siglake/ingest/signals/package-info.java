/** The OTLP signals that are not stored. */
@NullMarked
package org.siglake.ingest.signals;

import org.jspecify.annotations.NullMarked;
