/** Parquet's own structures: pages, their encodings, the footer, and checksums over them. */
@NullMarked
package org.siglake.datafile.parquet;

import org.jspecify.annotations.NullMarked;
