package org.siglake.datafile;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Files on the heap, which go when nothing refers to them. Thread-safe once they are written. */
final class MemoryFiles implements FileIO {
  private static final long serialVersionUID = 1L;

  private final transient Map<String, InMemoryOutputFile> drafts = new HashMap<>();
  private final transient Map<String, InputFile> finished = new ConcurrentHashMap<>();

  @Override
  public OutputFile newOutputFile(String location) {
    return drafts.computeIfAbsent(location, InMemoryOutputFile::new);
  }

  /** Makes the files readable. */
  void finish() {
    drafts.forEach(
        (location, draft) ->
            finished.put(location, new InMemoryInputFile(location, draft.toByteArray())));
    drafts.clear();
  }

  @Override
  public InputFile newInputFile(String location) {
    return requireNonNull(finished.get(location), location);
  }

  @Override
  public void deleteFile(String location) {
    drafts.remove(location);
  }
}
