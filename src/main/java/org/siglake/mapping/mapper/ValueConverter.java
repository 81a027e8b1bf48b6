package org.siglake.mapping.mapper;

import java.util.Base64;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.json.JsonScalars;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.sender.ParsedDocument;
import org.siglake.mapping.sender.ResolvedKey;

/** Puts JSON values into typed columns, where that loses nothing. Not thread-safe. */
final class ValueConverter {
  private final JsonObject json;
  private final ParsedDocument document;
  private final ByteBuilder text = new ByteBuilder();

  ValueConverter(JsonObject json, ParsedDocument document) {
    this.json = json;
    this.document = document;
  }

  /** Sets a row of a column to a member's value, and tells whether the value converted. */
  boolean convert(ResolvedKey place, int member, FieldType type, FieldVector column, int row) {
    if (type == FieldType.JSON) {
      json.json(member, text);
    } else {
      document.text(place, member, text);
    }
    return switch (type) {
      case TEXT, JSON -> {
        ArrowBatches.setValue(column, row, text);
        yield true;
      }
      case LONG -> setLong((BigIntVector) column, row);
      case DOUBLE -> setDouble((Float8Vector) column, row);
      case BOOL -> setBool((BitVector) column, row);
      case DATETIME -> setTime((TimeStampVector) column, row);
      case BYTES -> json.isString(member) && setBytes((VarBinaryVector) column, row);
    };
  }

  /** A member's value as nanoseconds since the epoch, or {@link EventTime#UNUSABLE}. */
  long time(int member) {
    json.text(member, text);
    return EventTime.parse(text);
  }

  /** As {@link #time}, but a number below {@link EventTime#SMALLEST_EPOCH} is no time. */
  long timeUnlessSmall(int member) {
    json.text(member, text);
    return EventTime.parseUnlessSmall(text);
  }

  /** As {@link #time}, by the rule of {@link EventTime#parseMoment}. */
  long moment(int member, long arrivalNanos) {
    json.text(member, text);
    return EventTime.parseMoment(text, arrivalNanos);
  }

  private boolean setLong(BigIntVector column, int row) {
    long plain = JsonScalars.plainLong(text);
    if (plain != JsonScalars.NOT_PLAIN) {
      column.setSafe(row, plain);
      return true;
    }
    OptionalLong exact = JsonScalars.wholeNumber(text);
    exact.ifPresent(value -> column.setSafe(row, value));
    return exact.isPresent();
  }

  private boolean setDouble(Float8Vector column, int row) {
    Optional<Double> number = JsonScalars.finiteDouble(text);
    number.ifPresent(value -> column.setSafe(row, value));
    return number.isPresent();
  }

  private boolean setBool(BitVector column, int row) {
    Optional<Boolean> truth = JsonScalars.bool(text);
    truth.ifPresent(value -> column.setSafe(row, value ? 1 : 0));
    return truth.isPresent();
  }

  private boolean setTime(TimeStampVector column, int row) {
    long nanos = EventTime.parse(text);
    if (nanos != EventTime.UNUSABLE) {
      column.setSafe(row, EventTime.toMicros(nanos));
    }
    return nanos != EventTime.UNUSABLE;
  }

  private boolean setBytes(VarBinaryVector column, int row) {
    try {
      column.setSafe(row, Base64.getDecoder().decode(text.toString()));
      return true;
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
  }
}
