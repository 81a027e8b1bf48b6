package org.siglake.otlp;

import java.util.stream.Stream;
import org.siglake.bytes.ByteBuilder;

/**
 * The JSON members that one message's single fields become, in the order of their numbers. A field
 * that comes again replaces its member, even with none. Not thread-safe.
 */
final class FieldMembers {
  private static final int FIELDS = 16;

  private final ByteBuilder[] members =
      Stream.generate(ByteBuilder::new).limit(FIELDS).toArray(ByteBuilder[]::new);

  /** A bit for each field that has come. */
  private int present;

  /** An empty place for the member of the field at hand, whose number must be below 16. */
  ByteBuilder of(ProtoFields field) {
    int number = (field.tag() % JsonTranscoder.AS_TEXT) >> ProtoFields.TYPE_BITS;
    present |= 1 << number;
    return members[number].clear();
  }

  void clear() {
    present = 0;
  }

  void appendTo(ByteBuilder json) {
    for (int rest = present; rest != 0; rest &= rest - 1) {
      json.append(members[Integer.numberOfTrailingZeros(rest)]);
    }
  }
}
