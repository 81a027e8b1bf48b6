package org.siglake.client.format;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** A JSON object under construction, which may begin with members that are already written. */
public final class DocumentBuilder {
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d+)?");

  private final StringBuilder json;

  private DocumentBuilder(StringBuilder json) {
    this.json = json;
  }

  public static DocumentBuilder create() {
    return new DocumentBuilder(new StringBuilder(512).append('{'));
  }

  /** Continues a valid object, every character of which stays as it is. */
  static DocumentBuilder extend(String object) {
    String open = object.substring(0, object.lastIndexOf('}')).strip();
    return new DocumentBuilder(new StringBuilder(open.length() + 128).append(open));
  }

  /** Adds a string, unless the key or the value is absent. */
  public DocumentBuilder put(@Nullable String key, @Nullable String value) {
    if (key != null && value != null) {
      quote(value, startMember(key));
    }
    return this;
  }

  /** Puts a value that is JSON first, so that another member with its key wins. */
  void putDefault(String key, String value) {
    json.insert(1, string(key) + ':' + value + (json.length() == 1 ? "" : ","));
  }

  public static String string(String text) {
    return quote(text, new StringBuilder()).toString();
  }

  /** A number if the text is plainly one, and else a string. */
  public static String scalar(String text) {
    return NUMBER.matcher(text).matches() ? text : string(text);
  }

  /** Adds a value that is JSON already, unless it is absent. */
  public void putJson(String key, @Nullable String value) {
    if (value != null) {
      startMember(key).append(value);
    }
  }

  public String build() {
    return json.append('}').toString();
  }

  private StringBuilder startMember(String key) {
    json.append(json.length() == 1 ? "" : ",");
    return quote(key, json).append(':');
  }

  private static StringBuilder quote(String text, StringBuilder json) {
    json.append('"');
    // The encoder appends one character at a time, and most lines have none to escape.
    if (needsEscapes(text)) {
      JsonStringEncoder.getInstance().quoteAsString(text, json);
    } else {
      json.append(text);
    }
    return json.append('"');
  }

  private static boolean needsEscapes(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        return true;
      }
    }
    return false;
  }
}
