package org.siglake.storage;

import java.io.IOException;
import java.io.OutputStream;

/** The bytes of a file that is being written. If it throws, the file does not appear. */
public interface ContentWriter {
  void writeTo(OutputStream out) throws IOException;
}
