package org.siglake.datafile.accelerator;

/** Something decoded from a file, which a cache may keep. */
public interface Cacheable {
  /** About the memory that it takes. */
  int weight();
}
