package org.siglake.client.format;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** A JSON object under construction, which may begin with members that are already written. */
final class JsonText {
  private final StringBuilder json;
  private boolean empty;

  private JsonText(StringBuilder json, boolean empty) {
    this.json = json;
    this.empty = empty;
  }

  static JsonText create() {
    return new JsonText(new StringBuilder(512).append('{'), true);
  }

  /** Continues a valid object, every character of which stays as it is. */
  static JsonText extend(String object) {
    String open = object.substring(0, object.lastIndexOf('}')).strip();
    return new JsonText(new StringBuilder(open.length() + 128).append(open), open.length() == 1);
  }

  /** Adds a string, unless the key or the value is absent. */
  JsonText put(@Nullable String key, @Nullable String value) {
    if (key != null && value != null) {
      json.append(empty ? "" : ",");
      quote(key).append(':');
      quote(value);
      empty = false;
    }
    return this;
  }

  String build() {
    return json.append('}').toString();
  }

  private StringBuilder quote(String text) {
    JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
    return json.append('"');
  }
}
