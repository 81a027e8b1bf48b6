package org.siglake.backup;

import java.io.IOException;

/** Something that an attempt at a backup needed has changed or gone meanwhile. */
final class Overtaken extends IOException {
  Overtaken(String what) {
    super(what);
  }
}
