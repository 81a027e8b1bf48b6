package org.siglake.mapping.sender;

import java.util.Optional;
import org.siglake.bytes.ByteBuilder;

/** The array of bytes that journald writes for a text with control characters, such as colours. */
public final class JournaldText {
  public static final String KEY = "MESSAGE";

  private JournaldText() {}

  /** The text, if a valid JSON value is an array of bytes and has some. */
  public static Optional<String> decode(String json) {
    if (!json.startsWith("[")) {
      return Optional.empty();
    }
    ByteBuilder text = new ByteBuilder();
    int value = -1;
    for (int at = 1; at < json.length(); at++) {
      char next = json.charAt(at);
      if (next >= '0' && next <= '9' && value <= 0xff) {
        value = Math.max(value, 0) * 10 + next - '0';
      } else if ((next == ',' || next == ']') && value >= 0 && value <= 0xff) {
        text.append(value);
        value = -1;
      } else if (next > ' ') {
        return Optional.empty();
      }
    }
    return Optional.of(text.toString());
  }
}
