package org.siglake.storage.warehouse;

import java.util.List;
import java.util.stream.Stream;

/**
 * A file or a folder, by its names below the top of the warehouse. Unlike a location, a key has one
 * spelling: two keys are the same file exactly if they are equal.
 */
public record WarehouseKey(List<String> names) {
  public static final WarehouseKey ROOT = new WarehouseKey(List.of());

  public WarehouseKey {
    names = List.copyOf(names);
    for (String name : names) {
      if (!isName(name)) {
        throw new IllegalArgumentException("Not the name of a file or a folder: \"" + name + "\"");
      }
    }
  }

  static boolean isName(String name) {
    return !name.isEmpty() && !name.equals(".") && !name.equals("..") && !name.contains("/");
  }

  public WarehouseKey child(String... more) {
    return new WarehouseKey(Stream.concat(names.stream(), Stream.of(more)).toList());
  }

  /** The last of the names. */
  public String name() {
    return names.get(names.size() - 1);
  }

  public WarehouseKey parent() {
    return new WarehouseKey(names.subList(0, names.size() - 1));
  }

  @Override
  public String toString() {
    return String.join("/", names);
  }
}
