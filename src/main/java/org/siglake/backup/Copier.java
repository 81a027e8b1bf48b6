package org.siglake.backup;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.siglake.storage.warehouse.ListedFile;

/** Adds files to a repository, and reads none again that it knows and that never changes. */
final class Copier {
  private final Repository repository;
  private final Map<String, Manifest.Entry> known = new HashMap<>();
  private final Set<String> inherited = new HashSet<>();
  private final Instant previousTime;

  /** Opens a file, if it is still there. */
  interface Source {
    Optional<InputStream> open() throws IOException;
  }

  Copier(Repository repository, Optional<Manifest> previous) throws IOException {
    this.repository = repository;
    this.previousTime = previous.map(Manifest::time).orElse(Instant.MAX);
    for (Manifest.Entry entry :
        repository.relyOn(previous.map(Manifest::files).orElse(List.of()))) {
      known.put(entry.path(), entry);
      inherited.add(entry.path());
    }
  }

  /** Siglake never writes a file twice, but an operator may put a good copy over a damaged one. */
  void forgetIfReplaced(ListedFile file) {
    String path = file.key().toString();
    if (file.modified().isAfter(previousTime) && inherited.remove(path)) {
      known.remove(path);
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
