package org.siglake.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.ObjectStore;
import org.siglake.storage.warehouse.WarehouseKey;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A directory or a bucket that holds any number of backups, which share their files. Not
 * thread-safe.
 *
 * <pre>
 * backups/TIME.json   a {@link Manifest}, after a line with its SHA-256
 * objects/SHA-256     the bytes of a file
 * </pre>
 */
public final class Repository implements Closeable {
  private static final WarehouseKey BACKUPS = WarehouseKey.ROOT.child("backups");
  private static final WarehouseKey OBJECTS = WarehouseKey.ROOT.child("objects");
  private static final Pattern OBJECT_OR_DRAFT = Pattern.compile("[0-9a-f]{64}|\\.[-0-9a-f]{36}");
  private static final String SUFFIX = ".json";

  private final ObjectStore store;

  /** The hashes of the objects that have been read back, by this backup or an earlier one. */
  private final Set<String> verified = new HashSet<>();

  private long addedBytes;

  public Repository(ObjectStore store) {
    this.store = store;
  }

  /** Oldest first. */
  public List<String> names() throws IOException {
    return store.files(BACKUPS).stream()
        .map(file -> file.key().name())
        .filter(name -> name.endsWith(SUFFIX) && !name.startsWith("."))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
        .sorted()
        .toList();
  }

  Optional<Manifest> newest() throws IOException {
    List<String> names = names();
    return names.isEmpty() ? Optional.empty() : Optional.of(read(names.get(names.size() - 1)));
  }

  public Manifest read(String name) throws IOException {
    if (!names().contains(name)) {
      throw SiglakeException.invalid("%s has no backup \"%s\". It has %s.", this, name, names());
    }
    WarehouseKey file = BACKUPS.child(name + SUFFIX);
    String[] lines;
    try (InputStream in = store.open(file).orElseThrow(() -> damaged(file))) {
      lines = new String(in.readAllBytes(), UTF_8).split("\n", 2);
    }
    if (lines.length < 2 || !lines[0].equals(hash(lines[1]))) {
      throw damaged(file);
    }
    JsonNode json = JsonMapper.shared().readTree(lines[1]);
    if (json.path("version").asInt(0) != Manifest.VERSION) {
      throw SiglakeException.invalid("Only a newer release can read the backup %s.", name);
    }
    return JsonMapper.shared().treeToValue(json, Manifest.class);
  }

  void write(Manifest manifest) throws IOException {
    String json = JsonMapper.shared().writeValueAsString(manifest);
    store.replace(
        BACKUPS.child(manifest.name() + SUFFIX),
        out -> out.write((hash(json) + "\n" + json).getBytes(UTF_8)));
  }

  /**
   * Those of an earlier backup's files whose objects are still there, which are not stored again.
   */
  List<Manifest.Entry> relyOn(List<Manifest.Entry> files) throws IOException {
    Map<String, Long> lengths = new HashMap<>();
    store.files(OBJECTS).forEach(file -> lengths.put(file.key().name(), file.bytes()));
    List<Manifest.Entry> present =
        files.stream()
            .filter(file -> Objects.equals(lengths.get(file.sha256()), file.bytes()))
            .toList();
    present.forEach(file -> verified.add(file.sha256()));
    return present;
  }

  /** Stores a file unless its bytes are there already, and reads back what it has stored. */
  Manifest.Entry add(String path, InputStream content) throws IOException {
    Path copy = Files.createTempFile("siglake-backup", null);
    try {
      Manifest.Entry entry;
      try (OutputStream out = Files.newOutputStream(copy)) {
        entry = transfer(path, content, out);
      }
      // An object that the newest backup does not name may be that of one which failed.
      if (!verified.contains(entry.sha256())
          && !transferTo(entry, OutputStream.nullOutputStream())) {
        store.replace(OBJECTS.child(entry.sha256()), out -> Files.copy(copy, out));
        copy(entry, OutputStream.nullOutputStream());
        addedBytes += entry.bytes();
      }
      verified.add(entry.sha256());
      return entry;
    } finally {
      Files.delete(copy);
    }
  }

  /** Throws, once it has written them, if the bytes are not the file's. */
  public void copy(Manifest.Entry entry, OutputStream target) throws IOException {
    if (!transferTo(entry, target)) {
      throw ErrorCode.INTERNAL.error(
          "%s is missing or damaged. It is the copy of %s. If it is there, delete it, and the next backup copies that file again.",
          store.location(OBJECTS.child(entry.sha256())), entry.path());
    }
  }

  /** Returns whether its object is there, with the right bytes. */
  private boolean transferTo(Manifest.Entry entry, OutputStream target) throws IOException {
    try (InputStream in = store.open(OBJECTS.child(entry.sha256())).orElse(null)) {
      return in != null && transfer(entry.path(), in, target).equals(entry);
    }
  }

  /** Deletes all backups but this one and the newest others, and every object that those lack. */
  void keep(int count, Manifest made) throws IOException {
    List<String> names = new ArrayList<>(names());
    // Another may be dated later, by a wrong clock.
    names.remove(made.name());
    names.add(made.name());
    List<String> old = names.subList(0, Math.max(0, names.size() - count));
    Set<String> needed = hashes(names.subList(old.size(), names.size()));
    for (String name : old) {
      store.delete(BACKUPS.child(name + SUFFIX));
    }
    for (ListedFile object : store.files(OBJECTS)) {
      String name = object.key().name();
      if (OBJECT_OR_DRAFT.matcher(name).matches() && !needed.contains(name)) {
        store.delete(object.key());
      }
    }
  }

  public long addedBytes() {
    return addedBytes;
  }

  private Set<String> hashes(List<String> names) throws IOException {
    Set<String> hashes = new HashSet<>();
    for (String name : names) {
      read(name).files().forEach(entry -> hashes.add(entry.sha256()));
    }
    return hashes;
  }

  private static Manifest.Entry transfer(String path, InputStream in, OutputStream out)
      throws IOException {
    HashingInputStream hashed = new HashingInputStream(Hashing.sha256(), in);
    long bytes = hashed.transferTo(out);
    return new Manifest.Entry(path, hashed.hash().toString(), bytes);
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  private SiglakeException damaged(WarehouseKey file) {
    return ErrorCode.INTERNAL.error(
        "%s is damaged. Delete it, and use another backup.", store.location(file));
  }

  @Override
  public String toString() {
    return store.location(WarehouseKey.ROOT);
  }

  @Override
  public void close() throws IOException {
    store.close();
  }
}
