package org.siglake.json;

import com.google.common.collect.ImmutableSortedMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The paths that some rows have a value at, such as {@code kubernetes.labels.app}. A path leads
 * through objects and arrays alike, and a null is no value. Immutable.
 *
 * @param unlisted the beginnings of the paths that there was no room for: each is an object's path
 *     and a dot, or empty. Any other path is listed if a row has it.
 */
public record PathCounts(Map<String, Count> byPath, Set<String> unlisted) {
  public static final PathCounts NONE = new PathCounts(Map.of(), Set.of());

  /**
   * How many rows have a path, and with values of which types.
   *
   * @param typeBits a bit for each {@link PathType}. An array has those of its elements too. The
   *     next bit tells that some row has several values there.
   */
  public record Count(long rows, int typeBits) {
    static final int REPEATED = 1 << 8;

    public static Count of(long rows, PathType type) {
      return new Count(rows, type.bit());
    }

    public Count plus(Count other) {
      return new Count(rows + other.rows, typeBits | other.typeBits);
    }

    public List<PathType> types() {
      return Stream.of(PathType.values()).filter(this::has).toList();
    }

    boolean has(PathType type) {
      return (typeBits & type.bit()) != 0;
    }
  }

  public PathCounts {
    byPath = ImmutableSortedMap.copyOf(byPath);
    unlisted = Set.copyOf(unlisted);
  }

  /** Of the rows of all the parts, with at most so many paths. */
  public static PathCounts sum(List<PathCounts> parts, int maxPaths) {
    Map<String, Count> all = new HashMap<>();
    Set<String> unlisted = new HashSet<>();
    for (PathCounts part : parts) {
      unlisted.addAll(part.unlisted);
      part.byPath.forEach(
          (path, count) -> {
            if (all.size() < maxPaths || all.containsKey(path)) {
              all.merge(path, count, Count::plus);
            } else {
              unlisted.add(unlisted.size() < maxPaths ? listedParent(path, all) : "");
            }
          });
    }
    return new PathCounts(all, unlisted.size() < maxPaths ? unlisted : Set.of(""));
  }

  private static String listedParent(String path, Map<String, Count> listed) {
    int dot = path.lastIndexOf('.');
    while (dot >= 0 && !listed.containsKey(path.substring(0, dot))) {
      dot = path.lastIndexOf('.', dot - 1);
    }
    return path.substring(0, dot + 1);
  }

  /** Whether every path is listed. Only then is each count sure to be exact. */
  public boolean isComplete() {
    return unlisted.isEmpty();
  }

  public boolean lists(String path) {
    return byPath.containsKey(path);
  }

  /** False only if no row has the path. */
  public boolean mayHave(String path) {
    return lists(path) || mayOmit(path);
  }

  /** False only if no row has an array at the path, or on the way to it. */
  public boolean mayHaveArray(String path) {
    for (int end = path.length(); end >= 0; end = path.lastIndexOf('.', end - 1)) {
      Count count = byPath.get(path.substring(0, end));
      if (count != null && count.has(PathType.ARRAY)) {
        return true;
      }
    }
    return mayOmit(path);
  }

  /** False only if each row has at most one value at the path, which is no object or array. */
  public boolean mayHaveSeveral(String path) {
    Count count = byPath.get(path);
    return mayHaveArray(path)
        || (count != null && (count.typeBits & (Count.REPEATED | PathType.OBJECT.bit())) != 0);
  }

  /** False only if no row has more at the path than objects. */
  public boolean mayHaveScalar(String path) {
    Count count = byPath.get(path);
    return mayHaveArray(path) || (count != null && !count.types().equals(List.of(PathType.OBJECT)));
  }

  private boolean mayOmit(String path) {
    for (String beginning : unlisted) {
      if (path.startsWith(beginning)) {
        return true;
      }
    }
    return false;
  }

  /** About the memory that this takes. */
  public int weight() {
    return 128
        + Stream.concat(byPath.keySet().stream(), unlisted.stream())
            .mapToInt(path -> 80 + path.length())
            .sum();
  }
}
