package org.siglake.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.siglake.json.MemberSlots.EDITED;
import static org.siglake.json.MemberSlots.ESCAPED_NAME;
import static org.siglake.json.MemberSlots.FIRST_CHILD;
import static org.siglake.json.MemberSlots.KEY_START;
import static org.siglake.json.MemberSlots.NAME_END;
import static org.siglake.json.MemberSlots.NAME_START;
import static org.siglake.json.MemberSlots.NEXT;
import static org.siglake.json.MemberSlots.PARENT;
import static org.siglake.json.MemberSlots.SIGN;
import static org.siglake.json.MemberSlots.SIGNS_OF_CHILDREN;
import static org.siglake.json.MemberSlots.SLOT_SIZE;
import static org.siglake.json.MemberSlots.STATE;
import static org.siglake.json.MemberSlots.VALUE_END;
import static org.siglake.json.MemberSlots.VALUE_START;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.MemberSlots.Subtree;

/**
 * An index of the members of one JSON object, nested ones included, over the object's own bytes.
 * Columns take members from it, and what is left is copied out as it was written, digit for digit.
 *
 * <p>A member is a number, not an object, and the index is used again for each document. The text
 * must be valid: ingest has checked it. Not thread-safe.
 */
public final class JsonObject {
  public static final int ABSENT = -1;

  private static final int FEW_MEMBERS = 32;

  /**
   * Among the signs of an object's children, it says that one of them is an object with members.
   */
  private static final int NESTS = 1 << 31;

  // The states of a member. A later one in this list overrides an earlier one.
  private static final int UNCLAIMED = 0;
  private static final int TAKEN = 1;
  private static final int KEPT = 2;
  private static final int SHADOWED = 3;

  /** The names that have escapes, decoded. The others are read where they stand. */
  private final ByteBuilder names = new ByteBuilder();

  /** Each with its slots, as they were before anything was taken. */
  private final RepeatedObjects<Subtree> objects = new RepeatedObjects<>();

  private int[] slots = new int[64 * SLOT_SIZE];
  private int used;
  private byte[] json = new byte[0];
  private int root;
  private int firstUnclaimed;

  /** Indexes a document, whose bytes must not change while it is read. */
  public void parse(ByteBuilder document) {
    parse(document.array(), 0);
  }

  void parse(byte[] document, int start) {
    json = document;
    used = 0;
    names.clear();
    root = newSlot(ABSENT);
    parseValue(root, skipSpace(start));
  }

  /** The document itself, as a member without a name. */
  public int root() {
    return root;
  }

  /** The member at a path, whose dots may be part of a key or step into an object, or both. */
  public int find(byte[] path) {
    return find(root, path, 0);
  }

  public String name(int member) {
    int start = slots[member + NAME_START];
    return new String(nameBytes(member), start, slots[member + NAME_END] - start, UTF_8);
  }

  public boolean isNull(int member) {
    return firstByte(member) == 'n';
  }

  public boolean isContainer(int member) {
    return firstByte(member) == '{' || firstByte(member) == '[';
  }

  public boolean isObject(int member) {
    return firstByte(member) == '{';
  }

  public boolean isString(int member) {
    return firstByte(member) == '"';
  }

  public boolean isFilledString(int member) {
    return isString(member) && json[valueStart(member) + 1] != '"';
  }

  /** The number of a member's path, if its object's is known and no later member replaces it. */
  public int pathOf(int member, PathTable paths, int objectPath) {
    return slots[member + STATE] == SHADOWED
        ? PathTable.NONE
        : paths.step(
            objectPath, nameBytes(member), slots[member + NAME_START], slots[member + NAME_END]);
  }

  /** Replaces the target's bytes with the whole document, as {@link JsonText#readable} gives it. */
  public void readable(ByteBuilder target) {
    JsonText.readable(json, valueStart(root), slots[root + VALUE_END], target.clear());
  }

  /** Replaces the target's bytes with a string's text, or the JSON of any other value. */
  public void text(int member, ByteBuilder target) {
    if (isString(member)) {
      int start = slots[member + VALUE_START] + 1;
      JsonText.unescape(json, start, slots[member + VALUE_END] - 1, target.clear());
    } else {
      json(member, target);
    }
  }

  /** Replaces the target's bytes with the value's JSON. */
  public void json(int member, ByteBuilder target) {
    target.clear().append(json, slots[member + VALUE_START], slots[member + VALUE_END]);
  }

  /** Notes that a column holds this member's value. */
  public void take(int member) {
    setState(member, Math.max(slots[member + STATE], TAKEN));
  }

  /** Notes that this member's value did not fit its column, and so must stay in every mode. */
  public void keep(int member) {
    setState(member, KEPT);
  }

  private void setState(int member, int state) {
    slots[member + STATE] = state;
    markEdited(slots[member + PARENT]);
  }

  /** Notes that an object cannot be copied out as it was written, nor can those around it. */
  private void markEdited(int object) {
    for (int at = object; at != ABSENT && slots[at + EDITED] == 0; at = slots[at + PARENT]) {
      slots[at + EDITED] = 1;
    }
  }

  /** What becomes of the members that were neither taken nor kept. */
  public enum Unclaimed {
    WRITE,
    DROP
  }

  /**
   * Replaces the target's bytes with an object of the members that no column holds, or with nothing
   * if there are none.
   *
   * @return the first of them that is undeclared, or {@link #ABSENT}
   */
  public int writeRest(Unclaimed unclaimed, ByteBuilder target) {
    firstUnclaimed = ABSENT;
    if (!writeObject(root, unclaimed, target.clear())) {
      target.clear();
    }
    return firstUnclaimed;
  }

  private boolean writeObject(int object, Unclaimed unclaimed, ByteBuilder target) {
    int start = target.length();
    for (int member = slots[object + FIRST_CHILD]; member != ABSENT; member = next(member)) {
      int state = slots[member + STATE];
      int before = target.length();
      int separator = before == start ? '{' : ',';
      boolean wanted = state == UNCLAIMED && unclaimed == Unclaimed.WRITE;
      if (state < KEPT && first(member) != ABSENT && !(wanted && slots[member + EDITED] == 0)) {
        target.append(separator).append(json, slots[member + KEY_START], valueStart(member));
        if (!writeObject(member, wanted ? Unclaimed.WRITE : Unclaimed.DROP, target)) {
          target.setLength(before);
        }
      } else if (wanted || state == KEPT) {
        target.append(separator).append(json, slots[member + KEY_START], slots[member + VALUE_END]);
        firstUnclaimed = wanted && firstUnclaimed == ABSENT ? firstLeaf(member) : firstUnclaimed;
      }
    }
    if (target.length() == start) {
      return false;
    }
    target.append('}');
    return true;
  }

  private int firstLeaf(int member) {
    return first(member) == ABSENT ? member : firstLeaf(first(member));
  }

  private int find(int object, byte[] path, int from) {
    int whole = named(object, path, from, path.length);
    if (whole != ABSENT || (slots[object + SIGNS_OF_CHILDREN] & NESTS) == 0) {
      return whole;
    }
    for (int member = first(object); member != ABSENT; member = next(member)) {
      int end = from + slots[member + NAME_END] - slots[member + NAME_START];
      if (end < path.length
          && path[end] == '.'
          && slots[member + STATE] != SHADOWED
          && isNamed(member, path, from, end)) {
        int nested = find(member, path, end + 1);
        if (nested != ABSENT) {
          return nested;
        }
      }
    }
    return ABSENT;
  }

  /** The member of an object that counts for the name between two offsets. */
  public int named(int object, byte[] name, int start, int end) {
    int member = firstNamed(object, name, start, end);
    while (member != ABSENT && slots[member + STATE] == SHADOWED) {
      member = nextNamed(member);
    }
    return member;
  }

  /** The first member of an object whose name lies between two offsets. */
  int firstNamed(int object, byte[] name, int start, int end) {
    int sign = sign(name, start, end);
    if ((slots[object + SIGNS_OF_CHILDREN] & sign) != 0) {
      for (int member = first(object); member != ABSENT; member = next(member)) {
        if (slots[member + SIGN] == sign && isNamed(member, name, start, end)) {
          return member;
        }
      }
    }
    return ABSENT;
  }

  /** The next member of the same object and name. */
  int nextNamed(int member) {
    for (int later = next(member); later != ABSENT; later = next(later)) {
      if (slots[later + SIGN] == slots[member + SIGN]
          && isNamed(
              later, nameBytes(member), slots[member + NAME_START], slots[member + NAME_END])) {
        return later;
      }
    }
    return ABSENT;
  }

  /** One of 31 bits, by which most names are told apart without comparing them. */
  private static int sign(byte[] name, int start, int end) {
    int mixed =
        start == end
            ? 0
            : (end - start) * 0x9e3779b1 + name[start] * 0x85ebca6b + name[end - 1] * 0xc2b2ae35;
    return 1 << (((mixed >>> Short.SIZE) * 31) >>> Short.SIZE);
  }

  private int parseValue(int member, int start) {
    int end =
        switch (json[start]) {
          case '{' ->
              slots[member + PARENT] == root
                  ? parseOuterObject(member, start)
                  : parseMembers(member, start);
          case '"' -> JsonText.closingQuote(json, start, json.length) + 1;
          default -> JsonText.endOfValue(json, start, json.length);
        };
    slots[member + VALUE_START] = start;
    slots[member + VALUE_END] = end;
    return end;
  }

  /** A member of the document itself, such as a pod's metadata. */
  private int parseOuterObject(int member, int start) {
    RepeatedObjects.Known<Subtree> known = objects.find(json, start, json.length);
    if (known != null) {
      used = member + known.learnt().slots().length;
      slots = Ints.ensureCapacity(slots, used, used);
      known.learnt().copyTo(slots, member, start);
      return start + known.bytes().length;
    }
    int decoded = names.length();
    int end = parseMembers(member, start);
    if (names.length() == decoded && slots[member + EDITED] == 0) {
      objects.offer(
          json,
          start,
          end,
          () -> new Subtree(Arrays.copyOfRange(slots, member, used), member, start));
    }
    return end;
  }

  private int parseMembers(int object, int start) {
    int link = object + FIRST_CHILD;
    int count = 0;
    int signs = 0;
    int repeatedSigns = 0;
    int at = skipSpaceIn(object, start + 1);
    while (json[at] != '}') {
      int member = newSlot(object);
      slots[link] = member;
      link = member + NEXT;
      count++;
      int colon = skipSpace(parseName(member, at));
      at = skipSpaceIn(object, parseValue(member, skipSpace(colon + 1)));
      repeatedSigns |= signs & slots[member + SIGN];
      signs |= slots[member + SIGN] | (first(member) == ABSENT ? 0 : NESTS);
      if (json[at] == ',') {
        at = skipSpaceIn(object, at + 1);
      }
    }
    slots[object + SIGNS_OF_CHILDREN] = signs;
    if (count > FEW_MEMBERS) {
      shadowRepeatsByHash(object);
    } else if (repeatedSigns != 0) {
      shadowRepeatsByPairs(object, repeatedSigns);
    }
    return at + 1;
  }

  private int parseName(int member, int keyStart) {
    int start = keyStart + 1;
    int end = JsonText.quoteOrEscape(json, start, json.length);
    boolean escaped = json[end] != '"';
    end = escaped ? JsonText.closingQuote(json, keyStart, json.length) : end;
    int keyEnd = end + 1;
    if (escaped) {
      start = names.length();
      JsonText.unescape(json, keyStart + 1, end, names);
      end = names.length();
    }
    slots[member + KEY_START] = keyStart;
    slots[member + NAME_START] = start;
    slots[member + NAME_END] = end;
    slots[member + ESCAPED_NAME] = escaped ? 1 : 0;
    slots[member + SIGN] = sign(nameBytes(member), start, end);
    return keyEnd;
  }

  /** Of two members with one name the later wins. Engines disagree on that, so one has to go. */
  private void shadowRepeatsByPairs(int object, int suspectSigns) {
    for (int member = first(object); member != ABSENT; member = next(member)) {
      if ((slots[member + SIGN] & suspectSigns) != 0 && nextNamed(member) != ABSENT) {
        setState(member, SHADOWED);
      }
    }
  }

  private void shadowRepeatsByHash(int object) {
    Map<String, Integer> latest = new HashMap<>();
    for (int member = slots[object + FIRST_CHILD]; member != ABSENT; member = next(member)) {
      Integer earlier = latest.put(name(member), member);
      if (earlier != null) {
        setState(earlier, SHADOWED);
      }
    }
  }

  private boolean isNamed(int member, byte[] name, int start, int end) {
    int ownStart = slots[member + NAME_START];
    int ownEnd = slots[member + NAME_END];
    return ownEnd - ownStart == end - start
        && Arrays.equals(nameBytes(member), ownStart, ownEnd, name, start, end);
  }

  private byte[] nameBytes(int member) {
    return slots[member + ESCAPED_NAME] == 0 ? json : names.array();
  }

  private int newSlot(int parent) {
    if (used + SLOT_SIZE > slots.length) {
      slots = Arrays.copyOf(slots, used * 2);
    }
    int member = used;
    used += SLOT_SIZE;
    slots[member + FIRST_CHILD] = ABSENT;
    slots[member + NEXT] = ABSENT;
    slots[member + STATE] = UNCLAIMED;
    slots[member + SIGNS_OF_CHILDREN] = 0;
    slots[member + PARENT] = parent;
    slots[member + EDITED] = 0;
    return member;
  }

  /** The first member of an object. Any other value has none. */
  public int first(int member) {
    return slots[member + FIRST_CHILD];
  }

  public int next(int member) {
    return slots[member + NEXT];
  }

  private int skipSpace(int start) {
    return JsonText.skipSpace(json, start, json.length);
  }

  /** Between the members of an object, where no space is copied out. */
  private int skipSpaceIn(int object, int start) {
    int end = skipSpace(start);
    if (end > start) {
      markEdited(object);
    }
    return end;
  }

  private int valueStart(int member) {
    return slots[member + VALUE_START];
  }

  private byte firstByte(int member) {
    return json[valueStart(member)];
  }
}
