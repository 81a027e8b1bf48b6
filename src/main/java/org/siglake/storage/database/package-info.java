/** The catalog database, in SQLite or Postgres, and the claims that replicas keep in it. */
@NullMarked
package org.siglake.storage.database;

import org.jspecify.annotations.NullMarked;
