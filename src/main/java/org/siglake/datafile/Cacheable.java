package org.siglake.datafile;

/** Something decoded from a file, which a cache may keep. */
interface Cacheable {
  /** About the memory that it takes. */
  int weight();
}
