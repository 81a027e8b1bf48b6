package org.siglake.json;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;

/**
 * Counts the rows that have each path, in one pass over their JSON. A sender repeats its keys in
 * one order, so most are known by one comparison with the key that came next the last time. Text
 * that is not JSON is read as far as it makes sense. Not thread-safe.
 */
public final class PathCounter {
  private final Limits limits;
  private final Predicate<String> wanted;
  private final Map<String, Tally> tallies = new HashMap<>();
  private final Set<String> unlisted = new HashSet<>();
  private final Map<String, Member> columns = new HashMap<>();
  private final Member attributes = new Member(new byte[0], "", new Tally());
  private final ByteBuilder name = new ByteBuilder();
  private byte[] json = new byte[0];
  private int end;
  private int row;
  private int weight = 1;
  private int nestedMembers;

  /**
   * Rows that use ids as keys must not fill the heap, nor crowd out the other keys.
   *
   * @param members of one object, over all rows
   * @param nestedMembers of all objects but the outermost
   * @param pathLength in characters
   */
  public record Limits(int members, int nestedMembers, int pathLength) {
    public static final Limits NONE =
        new Limits(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  /** Of one path, which a key with dots and nested keys may both spell. */
  private static final class Tally {
    int rows;
    int typeBits;
    int lastRow = -1;
  }

  /** A key in its place among the objects. */
  private static final class Member {
    /** As it was first written, with its quotes. */
    final byte[] key;

    /** What the paths of its own members begin with. */
    final String beginning;

    final Tally tally;
    final Map<String, Member> members = new HashMap<>();
    @Nullable Member likelyFirst;
    @Nullable Member likelyNext;

    Member(byte[] key, String beginning, Tally tally) {
      this.key = key;
      this.beginning = beginning;
      this.tally = tally;
    }
  }

  /** Makes a counter that passes over each path that is not wanted, and all that lies below it. */
  public PathCounter(Limits limits, Predicate<String> wanted) {
    this.limits = limits;
    this.wanted = wanted;
  }

  /** A counter of one path, however many others the rows have. */
  public static PathCounter only(String path) {
    String below = path + ".";
    return new PathCounter(Limits.NONE, other -> below.startsWith(other + "."));
  }

  /** What is added from now on belongs to another row. */
  public void nextRow() {
    nextRows(1);
  }

  /** What is added from now on belongs to so many other rows alike. */
  public void nextRows(int count) {
    weight = count;
    row++;
  }

  /** Adds the members of the object between two offsets. */
  public void addAttributes(byte[] bytes, int start, int stop) {
    json = bytes;
    end = stop;
    int at = skipSpace(start);
    if (at < end && json[at] == '{') {
      object(attributes, at);
    }
  }

  /** Adds the JSON value between two offsets, under a name. */
  public void addJson(String path, byte[] bytes, int start, int stop) {
    json = bytes;
    end = stop;
    value(column(path), skipSpace(start));
  }

  /** Adds a value that is not JSON. */
  public void add(String path, PathType type) {
    note(column(path), type);
  }

  public PathCounts counts() {
    Map<String, PathCounts.Count> counts = new HashMap<>();
    tallies.forEach(
        (path, tally) -> {
          if (tally.rows > 0) {
            counts.put(path, new PathCounts.Count(tally.rows, tally.typeBits));
          }
        });
    return new PathCounts(counts, unlisted);
  }

  private Member column(String path) {
    Member known = columns.get(path);
    if (known == null) {
      known = newMember(new byte[0], path);
      columns.put(path, known);
    }
    return known;
  }

  private Member newMember(byte[] key, String path) {
    return new Member(key, path + ".", tallies.computeIfAbsent(path, unused -> new Tally()));
  }

  private void note(Member member, PathType type) {
    Tally tally = member.tally;
    tally.typeBits |= type.bit();
    if (tally.lastRow != row) {
      tally.lastRow = row;
      tally.rows += weight;
    } else {
      tally.typeBits |= PathCounts.Count.REPEATED;
    }
  }

  /** Returns the position just past the value, as the methods below do. */
  private int value(Member member, int start) {
    int arrays = 0;
    int at = start;
    while (at < end) {
      switch (json[at]) {
        case '"' -> {
          note(member, PathType.TEXT);
          at = endOfString(at);
        }
        case '{' -> {
          note(member, PathType.OBJECT);
          at = object(member, at);
        }
        case '[' -> {
          note(member, PathType.ARRAY);
          arrays++;
          at++;
        }
        case ']' -> {
          arrays--;
          at++;
        }
        case ',', ' ', '\t', '\n', '\r' -> at++;
        default -> at = literal(member, at);
      }
      if (arrays <= 0) {
        break;
      }
    }
    return at;
  }

  private int literal(Member member, int start) {
    boolean whole = true;
    int at = start + 1;
    for (; at < end && !JsonText.endsValue(json[at]); at++) {
      whole &= json[at] >= '0' && json[at] <= '9';
    }
    if (json[start] == 't' || json[start] == 'f') {
      note(member, PathType.BOOL);
    } else if (json[start] != 'n') {
      note(member, whole ? PathType.LONG : PathType.DOUBLE);
    }
    return at;
  }

  private int object(Member parent, int start) {
    Member previous = null;
    int at = skipSpace(start + 1);
    while (at < end && json[at] == '"') {
      Member member = previous == null ? parent.likelyFirst : previous.likelyNext;
      if (member != null && JsonText.isAt(member.key, json, at, end)) {
        at += member.key.length;
      } else {
        int keyStart = at;
        at = endOfString(at);
        member = at < end ? find(parent, keyStart, at) : null;
        if (previous == null) {
          parent.likelyFirst = member;
        } else {
          previous.likelyNext = member;
        }
      }
      at = skipSpace(skipSpace(at) + 1);
      if (member == null) {
        at = skipSpace(JsonText.endOfValue(json, at, end));
      } else {
        at = skipSpace(value(member, at));
        previous = member;
      }
      if (at < end && json[at] == ',') {
        at = skipSpace(at + 1);
      }
    }
    return at + 1;
  }

  /** The member with the key between two offsets, or null if it is not to be counted. */
  private @Nullable Member find(Member parent, int keyStart, int keyEnd) {
    JsonText.unescape(json, keyStart + 1, keyEnd - 1, name.clear());
    String key = name.toString();
    Member member = parent.members.get(key);
    if (member != null) {
      return member;
    }
    String path = parent.beginning + key;
    if (!wanted.test(path)) {
      return null;
    }
    boolean nested = parent != attributes;
    if (parent.members.size() >= limits.members()
        || (nested && nestedMembers >= limits.nestedMembers())
        || path.length() > limits.pathLength()) {
      unlisted.add(parent.beginning);
      return null;
    }
    nestedMembers += nested ? 1 : 0;
    member = newMember(Arrays.copyOfRange(json, keyStart, keyEnd), path);
    parent.members.put(key, member);
    return member;
  }

  private int endOfString(int start) {
    return JsonText.closingQuote(json, start, end) + 1;
  }

  private int skipSpace(int start) {
    return JsonText.skipSpace(json, start, end);
  }
}
