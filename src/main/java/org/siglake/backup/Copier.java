package org.siglake.backup;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds files to a repository, and reads none again that it knows and that never changes. */
final class Copier {
  private final Repository repository;
  private final Map<String, Manifest.Entry> known = new HashMap<>();

  /** Opens a file, if it is still there. */
  interface Source {
    Optional<InputStream> open() throws IOException;
  }

  Copier(Repository repository) throws IOException {
    this.repository = repository;
    List<String> earlier = repository.names();
    if (!earlier.isEmpty()) {
      repository.read(earlier.get(earlier.size() - 1)).files().stream()
          .filter(repository::has)
          .forEach(entry -> known.put(entry.path(), entry));
    }
  }

  Optional<Manifest.Entry> copy(String path, Source source) throws IOException {
    Optional<InputStream> opened = source.open();
    if (opened.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = opened.get()) {
      return Optional.of(repository.add(path, in));
    }
  }

  Optional<Manifest.Entry> copyOnce(String path, Source source) throws IOException {
    if (!known.containsKey(path)) {
      copy(path, source).ifPresent(entry -> known.put(path, entry));
    }
    return Optional.ofNullable(known.get(path));
  }
}
