package org.siglake.storage;

/** Keeps some data files on this machine until it is closed. */
public interface Pin extends AutoCloseable {
  @Override
  void close();
}
