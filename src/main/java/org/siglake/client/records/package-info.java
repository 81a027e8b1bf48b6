/** CSV and JSON arrays: rows of named values, whose types are inferred from the whole file. */
@NamedInterface
@NullMarked
package org.siglake.client.records;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
