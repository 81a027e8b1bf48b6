package org.siglake.otlp;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Valid protobuf that no generated class would write. Fields are drawn with repeats and in any
 * order, so single fields come twice, messages come in parts, and a {@code oneof} changes its mind.
 */
record RandomWire(Random random) {
  private static final int MAX_DEPTH = 10;
  private static final int UNKNOWN_FIELD = 99;
  private static final List<String> TEXTS =
      List.of("", "a", "a.b", "name", "index", "host.name", "service.name", "é订😀", "\"\\\n\0");
  private static final List<Long> NUMBERS =
      List.of(0L, 1L, 2L, 17L, -1L, Long.MIN_VALUE, 1_790_000_000_123_456_789L);
  private static final List<Double> DOUBLES =
      List.of(0.0, 0.1, -1e300, Double.NaN, Double.NEGATIVE_INFINITY);

  ByteString message(Descriptor type) {
    return message(type, 0);
  }

  private ByteString message(Descriptor type, int depth) {
    int count = depth == MAX_DEPTH ? 0 : random.nextInt(type.getFields().size() + 3);
    Stream<FieldDescriptor> fields = Stream.generate(() -> pick(type.getFields())).limit(count);
    if (type.getName().matches("(Resource|Scope)(Logs|Spans)")) {
      // A resource or a scope may come before its members or after them, but not on both sides.
      Comparator<FieldDescriptor> order = Comparator.comparing(FieldDescriptor::getNumber);
      fields = fields.sorted(random.nextBoolean() ? order : order.reversed());
    }
    return fields
        .map(field -> encode(field.getNumber(), value(field, depth)).concat(perhapsUnknown()))
        .reduce(ByteString.EMPTY, ByteString::concat);
  }

  private Field.Builder value(FieldDescriptor field, int depth) {
    Field.Builder value = Field.newBuilder();
    return switch (field.getType()) {
      case MESSAGE -> value.addLengthDelimited(message(field.getMessageType(), depth + 1));
      case STRING, BYTES -> value.addLengthDelimited(ByteString.copyFromUtf8(pick(TEXTS)));
      case DOUBLE -> value.addFixed64(Double.doubleToLongBits(pick(DOUBLES)));
      case FIXED64 -> value.addFixed64(pick(NUMBERS));
      case FIXED32 -> value.addFixed32(pick(NUMBERS).intValue());
      default -> value.addVarint(pick(NUMBERS));
    };
  }

  private ByteString perhapsUnknown() {
    return random.nextInt(10) > 0
        ? ByteString.EMPTY
        : encode(
            UNKNOWN_FIELD,
            Field.newBuilder()
                .addVarint(7)
                .addFixed32(7)
                .addFixed64(7)
                .addLengthDelimited(ByteString.copyFromUtf8("later")));
  }

  private static ByteString encode(int number, Field.Builder value) {
    return UnknownFieldSet.newBuilder().addField(number, value.build()).build().toByteString();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
