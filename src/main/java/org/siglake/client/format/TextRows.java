package org.siglake.client.format;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.model.TimeText;
import org.siglake.tokenizer.Tokenizer;

/** Makes rows of the entries of a text log. */
final class TextRows {
  private static final String LEVEL = "level";
  private static final String HOST = "host";

  private final DocumentShape shape;
  private final String timeKey;
  private final String textKey;
  private final @Nullable String hostKey;
  private final @Nullable String sourceKey;
  private final @Nullable String typeKey;
  private final @Nullable String levelKey;

  /** A field of a line must not displace what these hold. */
  private final Set<@Nullable String> taken;

  TextRows(DocumentShape shape) {
    this.shape = shape;
    this.timeKey = shape.timeKey();
    this.textKey = shape.textKey();
    this.hostKey = shape.labelKey(HOST);
    this.sourceKey = shape.labelKey("source");
    this.typeKey = shape.labelKey("sourcetype");
    this.levelKey = shape.resemblesEvents() ? LEVEL : shape.labelKey(LEVEL);
    this.taken =
        new HashSet<>(Arrays.asList(timeKey, textKey, hostKey, sourceKey, typeKey, "@timestamp"));
  }

  /** Of a new index. */
  static DocMapping mapping() {
    DocMapping events = BuiltInTables.EVENTS.docMapping();
    FieldMapping level = FieldMapping.optionalText(LEVEL, Tokenizer.RAW);
    return new DocMapping(
        events.mode(),
        events.timestampField(),
        Stream.concat(events.fieldMappings().stream(), Stream.of(level)).toList(),
        Stream.concat(events.tagFields().stream(), Stream.of(LEVEL)).toList(),
        events.defaultSearchFields());
  }

  /** Why the index would not keep such rows, if it would not. */
  Optional<String> misfit() {
    return shape.missingField(taken).or(shape::missingText);
  }

  String document(Entry entry, Instant time, String source) {
    DocumentBuilder document = DocumentBuilder.create().put(timeKey, TimeText.exact(time));
    document.put(textKey, entry.text()).put(sourceKey, source).put(typeKey, entry.sourcetype());
    document.put(levelKey, entry.level());
    if (hostKey != null) {
      // The server knows more keys of a host, and has the same filler.
      String filler = shape.resemblesEvents() ? null : "\"unknown\"";
      document.putJson(hostKey, entry.fields().getOrDefault(HOST, filler));
    }
    entry
        .fields()
        .forEach((key, value) -> document.putJson(key, isFree(key, entry) ? value : null));
    return document.build();
  }

  private boolean isFree(String key, Entry entry) {
    return !taken.contains(key)
        && (entry.level() == null || !key.equals(levelKey))
        && shape.keeps(key);
  }
}
