/** The files of all tables, in a directory or in S3, and their copies on this machine. */
@NamedInterface("warehouse")
@NullMarked
package org.siglake.storage.warehouse;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
