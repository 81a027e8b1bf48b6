package org.siglake.json;

import static org.siglake.json.JsonObject.ABSENT;

/** How a {@link JsonObject} lays its members out in one array, with a slot of ints for each. */
final class MemberSlots {
  // What is known of a member, as offsets into its slot.
  static final int KEY_START = 0;
  static final int NAME_START = 1;
  static final int NAME_END = 2;
  static final int VALUE_START = 3;
  static final int VALUE_END = 4;
  static final int FIRST_CHILD = 5;
  static final int NEXT = 6;
  static final int STATE = 7;
  static final int ESCAPED_NAME = 8;
  static final int SIGN = 9;
  static final int SIGNS_OF_CHILDREN = 10;
  static final int PARENT = 11;

  /** 1 for an object that cannot be copied out as it was written. */
  static final int EDITED = 12;

  static final int SLOT_SIZE = 13;

  private MemberSlots() {}

  /** The slots of an object and of all that is in it, and where those and its text lay. */
  @SuppressWarnings("ArrayRecordComponent")
  record Subtree(int[] slots, int member, int start) {

    /** Fills in the members of the same object, which has a slot and starts somewhere else. */
    void copyTo(int[] target, int object, int objectStart) {
      int slotShift = object - member;
      int textShift = objectStart - start;
      System.arraycopy(slots, SLOT_SIZE, target, object + SLOT_SIZE, slots.length - SLOT_SIZE);
      target[object + SIGNS_OF_CHILDREN] = slots[SIGNS_OF_CHILDREN];
      target[object + FIRST_CHILD] = shifted(slots[FIRST_CHILD], slotShift);
      for (int inner = object + SLOT_SIZE; inner < object + slots.length; inner += SLOT_SIZE) {
        target[inner + KEY_START] += textShift;
        target[inner + NAME_START] += textShift;
        target[inner + NAME_END] += textShift;
        target[inner + VALUE_START] += textShift;
        target[inner + VALUE_END] += textShift;
        target[inner + FIRST_CHILD] = shifted(target[inner + FIRST_CHILD], slotShift);
        target[inner + NEXT] = shifted(target[inner + NEXT], slotShift);
        target[inner + PARENT] += slotShift;
      }
    }

    private static int shifted(int member, int shift) {
      return member == ABSENT ? ABSENT : member + shift;
    }
  }
}
