package org.siglake.mapping.sender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.siglake.json.JsonObject.ABSENT;

import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.json.JsonObject;

/**
 * Fills Serilog's templates, such as {@code Paid {Total:0.00} for {@Cart}}, with the document's
 * values as they were sent. A doubled brace stands for one. Not thread-safe.
 */
final class MessageTemplate {
  // A hole costs a search, and may repeat a large value. Those past either limit stay as they are.
  private static final int MAX_HOLES = 100;
  private static final int MAX_FILLED_BYTES = 64 * 1024;

  private static final byte[] PROPERTIES = "Properties".getBytes(UTF_8);

  private final JsonObject document;
  private final ByteBuilder template = new ByteBuilder();
  private final ByteBuilder value = new ByteBuilder();

  MessageTemplate(JsonObject document) {
    this.document = document;
  }

  /** Replaces a template with its message. */
  void render(ByteBuilder text) {
    byte[] bytes = template.clear().append(text).array();
    int end = template.length();
    text.clear();
    int holes = 0;
    int at = 0;
    while (at < end) {
      byte next = bytes[at++];
      if ((next == '{' || next == '}') && at < end && bytes[at] == next) {
        at++;
      } else if (next == '{' && holes++ < MAX_HOLES) {
        int close = Bytes.indexOf(bytes, at, end, '}');
        if (close < end && read(at, close) && text.length() + value.length() <= MAX_FILLED_BYTES) {
          text.append(value);
          at = close + 1;
          continue;
        }
      }
      text.append(next);
    }
  }

  /** A name may have a sign before it, and a width or a format after it. */
  private boolean read(int from, int to) {
    byte[] bytes = template.array();
    int start = bytes[from] == '@' || bytes[from] == '$' ? from + 1 : from;
    int end = Bytes.indexOf(bytes, start, Bytes.indexOf(bytes, start, to, ':'), ',');
    int properties = document.named(document.root(), PROPERTIES, 0, PROPERTIES.length);
    int member = properties == ABSENT ? ABSENT : document.named(properties, bytes, start, end);
    member = member == ABSENT ? document.named(document.root(), bytes, start, end) : member;
    if (member != ABSENT) {
      document.text(member, value);
    }
    return member != ABSENT;
  }
}
