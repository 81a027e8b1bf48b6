/** The files of all tables, in a directory or in S3, and their copies on this machine. */
@NullMarked
package org.siglake.storage.warehouse;

import org.jspecify.annotations.NullMarked;
