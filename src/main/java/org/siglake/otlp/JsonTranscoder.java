package org.siglake.otlp;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.redact.Redactor;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;

/**
 * Rewrites OTLP's JSON as protobuf, token by token, so that one reader serves both. Protobuf's own
 * JSON parser builds a tree, and takes OTLP's hexadecimal ids for base64. Not thread-safe.
 */
record JsonTranscoder(JsonParser parser, ProtoWriter out) {
  /** An id that is not hexadecimal is passed on as text, in its field's number plus this. */
  private static final int TEXT_ID_OFFSET = 1 << 20;

  /** What that adds to the tag. */
  static final int AS_TEXT = TEXT_ID_OFFSET << ProtoFields.TYPE_BITS;

  private static final Set<String> ID_FIELDS = Set.of("trace_id", "span_id", "parent_span_id");
  private static final int MAX_NUMBER_LENGTH = 1000;

  /** Each level of a map value is four levels of OTLP's JSON. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(1000).build())
          .build();

  private static final Map<Descriptor, Map<String, FieldDescriptor>> FIELDS =
      new ConcurrentHashMap<>();

  static CodedInputStream transcode(
      InputStream json, Descriptor type, LongConsumer reserve, Redactor redactor) {
    MendingDecoder utf8 = new MendingDecoder();
    ProtoWriter out = new ProtoWriter(reserve, utf8::mayBeMended);
    try (JsonParser parser =
        JSON.createParser(ObjectReadContext.empty(), new InputStreamReader(json, utf8))) {
      JsonTranscoder transcoder = new JsonTranscoder(parser, out);
      parser.nextToken();
      transcoder.message(type, "the body");
      if (parser.nextToken() != null) {
        throw transcoder.mismatch("the body", "one object");
      }
    } catch (JacksonException e) {
      throw invalid(e.getLocation(), redactor.explain(e));
    }
    return out.reader();
  }

  private void message(Descriptor type, String name) {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      throw mismatch(name, "an object");
    }
    Map<String, FieldDescriptor> fields =
        FIELDS.computeIfAbsent(type, JsonTranscoder::fieldsByName);
    for (String key = parser.nextName(); key != null; key = parser.nextName()) {
      FieldDescriptor field = fields.get(key);
      JsonToken token = parser.nextToken();
      if (field == null || token == JsonToken.VALUE_NULL) {
        parser.skipChildren();
      } else if (!field.isRepeated()) {
        value(field);
      } else if (token == JsonToken.START_ARRAY) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          value(field);
        }
      } else {
        throw mismatch(key, "an array");
      }
    }
  }

  private void value(FieldDescriptor field) {
    int number = field.getNumber();
    try {
      switch (field.getType()) {
        case MESSAGE -> {
          int start = out.startMessage(number);
          message(field.getMessageType(), field.getJsonName());
          out.endMessage(start);
        }
        case STRING -> out.text(number, scalar(field));
        case BYTES -> bytes(field);
        case BOOL -> out.varint(number, bool(field) ? 1 : 0);
        case ENUM -> out.varint(number, enumNumber(field));
        case DOUBLE ->
            out.fixed64(number, Double.doubleToLongBits(Double.parseDouble(scalar(field))));
        case FIXED64 -> out.fixed64(number, Long.parseUnsignedLong(integer(field)));
        case FIXED32 -> out.fixed32(number, Integer.parseUnsignedInt(integer(field)));
        default -> out.varint(number, Long.parseLong(integer(field)));
      }
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw mismatch(field);
    }
  }

  private void bytes(FieldDescriptor field) {
    String text = scalar(field);
    if (!ID_FIELDS.contains(field.getName())) {
      out.bytes(
          field.getNumber(), Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
    } else if (text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit)) {
      out.bytes(field.getNumber(), HexFormat.of().parseHex(text));
    } else {
      out.text(field.getNumber() + TEXT_ID_OFFSET, text);
    }
  }

  private boolean bool(FieldDescriptor field) {
    return switch (scalar(field)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw mismatch(field);
    };
  }

  private long enumNumber(FieldDescriptor field) {
    EnumValueDescriptor named = field.getEnumType().findValueByName(scalar(field));
    return named != null ? named.getNumber() : Integer.parseInt(integer(field));
  }

  /** A whole number in plain digits, although JSON may spell it 7.0 or 7e3, in quotes or not. */
  private String integer(FieldDescriptor field) {
    String text = scalar(field);
    if (text.chars().allMatch(Character::isDigit) || text.length() > MAX_NUMBER_LENGTH) {
      return text;
    }
    BigDecimal number = new BigDecimal(text);
    if (Math.abs(number.scale()) > MAX_NUMBER_LENGTH) {
      throw mismatch(field);
    }
    return number.toBigIntegerExact().toString();
  }

  private String scalar(FieldDescriptor field) {
    if (!parser.currentToken().isScalarValue()) {
      throw mismatch(field);
    }
    return parser.getString();
  }

  private SiglakeException mismatch(FieldDescriptor field) {
    String expected =
        switch (field.getJavaType()) {
          case STRING -> "a string";
          case BYTE_STRING -> "base64";
          case BOOLEAN -> "true or false";
          case DOUBLE -> "a number";
          default -> "a whole number within its range";
        };
    return mismatch(field.getJsonName(), expected);
  }

  private SiglakeException mismatch(String name, String expected) {
    return invalid(parser.currentTokenLocation(), name + " must be " + expected);
  }

  private static SiglakeException invalid(@Nullable TokenStreamLocation location, String problem) {
    TokenStreamLocation at = requireNonNullElse(location, TokenStreamLocation.NA);
    return SiglakeException.invalid(
        "The body is not OTLP JSON at line %d, column %d: %s.",
        at.getLineNr(), at.getColumnNr(), problem);
  }

  private static Map<String, FieldDescriptor> fieldsByName(Descriptor type) {
    Map<String, FieldDescriptor> fields = new HashMap<>();
    for (FieldDescriptor field : type.getFields()) {
      fields.put(field.getJsonName(), field);
      fields.put(field.getName(), field);
    }
    return fields;
  }
}
