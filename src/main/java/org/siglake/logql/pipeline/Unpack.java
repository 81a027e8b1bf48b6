package org.siglake.logql.pipeline;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.siglake.logql.text.LabelNames;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Undoes Promtail's {@code pack}: a JSON object of labels, with the line under {@code _entry}. */
public record Unpack() implements Parser {
  @Override
  public void parse(Entry entry) {
    if (entry.line().isEmpty()) {
      return;
    }
    Map<String, String> members = new LinkedHashMap<>();
    Optional<String> fault =
        JsonFields.readObject(entry.line(), json -> readStrings(json, members));
    String line = members.remove("_entry");
    if (fault.isPresent()) {
      entry.fail(JsonFields.ERROR, fault.get());
    } else if (line != null) {
      entry.setLine(line);
      members.forEach((key, value) -> entry.extract(LabelNames.of(key), value));
    }
  }

  private static void readStrings(JsonParser json, Map<String, String> members) {
    for (String key; (key = json.nextName()) != null; json.skipChildren()) {
      if (json.nextToken() == JsonToken.VALUE_STRING && !key.isBlank()) {
        members.putIfAbsent(key, json.getString());
      }
    }
  }

  @Override
  public Set<String> names() {
    return Set.of();
  }

  @Override
  public boolean mayFail() {
    return true;
  }

  @Override
  public boolean changesLine() {
    return true;
  }
}
