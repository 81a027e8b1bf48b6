package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** OTLP's JSON by way of protobuf's own, which differs only in that its ids are base64. */
public final class OtlpJson {
  private static final Pattern ID =
      Pattern.compile("(trace|span|parentSpan)Id|(trace|span|parent_span)_id");

  /** Protobuf's parser spells out a huge exponent, and drops the sign of a zero. */
  private static final Pattern MISREAD_NUMBER =
      Pattern.compile("[-+.\\p{Nd}]+[eE][-+]?\\p{Nd}{4,}|-0*\\.?0+\\.?([eE].*)?");

  private OtlpJson() {}

  public static byte[] print(Message request) throws IOException {
    String json = JsonFormat.printer().printingEnumsAsInts().print(request);
    JsonNode tree = ReferenceJson.stored(json);
    respellIds(tree, id -> HexFormat.of().formatHex(Base64.getDecoder().decode(id)));
    return tree.toString().getBytes(UTF_8);
  }

  /** Nothing if protobuf's parser refuses it, or is no judge of it. */
  static Optional<Message> parse(ReferenceJson json, Message type) {
    JsonNode tree = json.value().deepCopy();
    Message.Builder message = type.newBuilderForType();
    try {
      respellIds(tree, id -> Base64.getEncoder().encodeToString(HexFormat.of().parseHex(id)));
      if (json.repeatsKey() || isMisread(tree)) {
        return Optional.empty();
      }
      JsonFormat.parser().ignoringUnknownFields().merge(tree.toString(), message);
      return Optional.of(message.build());
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static void respellIds(JsonNode node, UnaryOperator<String> respell) {
    node.forEach(child -> respellIds(child, respell));
    for (String key : List.copyOf(node.propertyNames())) {
      if (ID.matcher(key).matches() && !node.get(key).isNull()) {
        ((ObjectNode) node).put(key, respell.apply(ReferenceJson.text(node.get(key))));
      }
    }
  }

  /** It also takes a field under both of its names if the first time left it at its default. */
  private static boolean isMisread(JsonNode node) {
    if (!node.isContainer()) {
      return MISREAD_NUMBER.matcher(ReferenceJson.text(node)).matches();
    }
    Collection<String> keys = node.propertyNames();
    long fields =
        keys.stream().map(key -> key.replace("_", "").toLowerCase(Locale.ROOT)).distinct().count();
    return fields < keys.size() || node.valueStream().anyMatch(OtlpJson::isMisread);
  }
}
