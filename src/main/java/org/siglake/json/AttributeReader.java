package org.siglake.json;

import org.siglake.bytes.ByteBuilder;

/**
 * Reads values out of the {@code attributes} of one row after another, with no object for each.
 * This is what {@code attr_get} means. The JSON must be valid. Not thread-safe.
 */
public final class AttributeReader {
  private final JsonObject object = new JsonObject();
  private final ByteBuilder text = new ByteBuilder();

  /** Takes each value that is not null, an object or an array. */
  public interface ScalarVisitor {
    void visit(String path, boolean isString, ByteBuilder text);
  }

  /** Turns to the object that starts at an offset. Its bytes must not change while it is read. */
  public void parse(byte[] json, int start) {
    object.parse(json, start);
  }

  /** Replaces the target's bytes with the text of a key, and tells whether it has a value. */
  public boolean read(byte[] key, ByteBuilder target) {
    int member = literal(object.root(), key, 0);
    if (member == JsonObject.ABSENT) {
      member = nested(object.root(), key, 0);
    }
    if (member != JsonObject.ABSENT) {
      object.text(member, target);
    }
    return member != JsonObject.ABSENT;
  }

  public void forEachScalar(ScalarVisitor visitor) {
    visit(object.root(), "", visitor);
  }

  private void visit(int parent, String prefix, ScalarVisitor visitor) {
    for (int child = object.first(parent); child != JsonObject.ABSENT; child = object.next(child)) {
      if (object.isContainer(child)) {
        visit(child, prefix + object.name(child) + ".", visitor);
      } else if (!object.isNull(child)) {
        object.text(child, text);
        visitor.visit(prefix + object.name(child), object.isString(child), text);
      }
    }
  }

  private int literal(int parent, byte[] key, int from) {
    int child = object.firstNamed(parent, key, from, key.length);
    while (child != JsonObject.ABSENT && object.isNull(child)) {
      child = object.nextNamed(child);
    }
    return child;
  }

  /** Tries the path with the most steps first, then those in which some names have dots. */
  private int nested(int parent, byte[] key, int from) {
    for (int dot = from; dot < key.length; dot++) {
      int step = key[dot] == '.' ? object.firstNamed(parent, key, from, dot) : JsonObject.ABSENT;
      while (step != JsonObject.ABSENT && !object.isObject(step)) {
        step = object.nextNamed(step);
      }
      if (step != JsonObject.ABSENT) {
        int deeper = nested(step, key, dot + 1);
        int found = deeper == JsonObject.ABSENT ? literal(step, key, dot + 1) : deeper;
        if (found != JsonObject.ABSENT) {
          return found;
        }
      }
    }
    return JsonObject.ABSENT;
  }
}
