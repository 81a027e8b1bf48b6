package org.siglake.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.siglake.bytes.Bytes;

/**
 * Numbers some dotted paths, so that one walk over a document finds them all at one look-up for
 * each member. A dot may be part of a key or step into an object. Immutable.
 */
public final class PathTable {
  /** The number of the document itself. */
  public static final int ROOT = 0;

  public static final int NONE = -1;

  /** A member of this name, in the object at one path, is at another. */
  private record Step(int from, String name, int to) {}

  private final Map<String, Integer> numbers = new HashMap<>();
  private final boolean[] hasSteps;

  // The steps, in a hash table with open addressing.
  private final int[] froms;
  private final int[] tos;
  private final byte[][] names;

  public PathTable(Collection<String> paths) {
    Set<Step> steps = new LinkedHashSet<>();
    paths.forEach(path -> addSteps(path, steps));
    // Sparse, since most members are at no path, and an empty slot says so at once.
    int capacity = Integer.highestOneBit(steps.size() + 1) * 8;
    hasSteps = new boolean[size()];
    froms = new int[capacity];
    tos = new int[capacity];
    names = new byte[capacity][];
    for (Step step : steps) {
      byte[] name = step.name().getBytes(UTF_8);
      int slot = slot(step.from(), name, 0, name.length);
      froms[slot] = step.from();
      tos[slot] = step.to();
      names[slot] = name;
      hasSteps[step.from()] = true;
    }
  }

  /** More than any number. The objects on the way to a path have numbers too. */
  public int size() {
    return numbers.size() + 1;
  }

  public int numberOf(String path) {
    return numbers.getOrDefault(path, NONE);
  }

  /** The path of a member of the object at a path, or {@link #NONE} if it leads to none. */
  public int step(int from, byte[] name, int start, int end) {
    int slot = slot(from, name, start, end);
    return names[slot] == null ? NONE : tos[slot];
  }

  /** Whether some path lies within the object at this one. */
  public boolean continues(int path) {
    return hasSteps[path];
  }

  /** Where a step is, or else the free slot for it. */
  private int slot(int from, byte[] name, int start, int end) {
    int hash = from * 31 + end - start;
    if (end > start) {
      hash = ((hash * 31 + name[start]) * 31 + name[(start + end) >>> 1]) * 31 + name[end - 1];
    }
    int mask = names.length - 1;
    int slot = (hash * 0x9e3779b1) >>> Integer.numberOfLeadingZeros(mask);
    while (names[slot] != null
        && !(froms[slot] == from
            && names[slot].length == end - start
            && Bytes.isAt(names[slot], name, start))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void addSteps(String path, Set<Step> steps) {
    List<Integer> dots = new ArrayList<>();
    for (int end = 0; end <= path.length(); end++) {
      if (end == path.length() || path.charAt(end) == '.') {
        String reached = path.substring(0, end);
        numbers.putIfAbsent(reached, size());
        steps.add(new Step(ROOT, reached, numberOf(reached)));
        for (int dot : dots) {
          int from = numberOf(path.substring(0, dot));
          steps.add(new Step(from, path.substring(dot + 1, end), numberOf(reached)));
        }
        dots.add(end);
      }
    }
  }
}
