package org.siglake.mapping;

import static org.siglake.mapping.FieldMapping.required;
import static org.siglake.mapping.FieldMapping.requiredText;

import java.util.List;
import java.util.Optional;

/** The configs of the tables that every tenant has. The order of the fields fixes their ids. */
public final class BuiltInTables {
  public static final IndexConfig EVENTS =
      new IndexConfig(
          IndexId.EVENTS,
          new DocMapping(
              MappingMode.DYNAMIC,
              DocMapping.TIMESTAMP,
              List.of(
                  required(DocMapping.TIMESTAMP, FieldType.DATETIME),
                  requiredText("host", Tokenizer.RAW),
                  requiredText("source", Tokenizer.RAW),
                  requiredText("sourcetype", Tokenizer.RAW),
                  requiredText("index", Tokenizer.RAW),
                  requiredText("raw", Tokenizer.DEFAULT),
                  required(DocMapping.TIMESTAMP_NS, FieldType.LONG)),
              List.of("host", "source", "sourcetype", "index"),
              List.of("raw")),
          null,
          null);

  public static final IndexConfig REJECTED_DOCUMENTS =
      new IndexConfig(
          IndexId.REJECTED_DOCUMENTS,
          new DocMapping(
              MappingMode.LENIENT,
              DocMapping.TIMESTAMP,
              List.of(
                  required(DocMapping.TIMESTAMP, FieldType.DATETIME),
                  requiredText("index_id", Tokenizer.RAW),
                  requiredText("reason", Tokenizer.DEFAULT),
                  requiredText("document", Tokenizer.DEFAULT)),
              List.of("index_id"),
              List.of("document")),
          null,
          null);

  public static final List<IndexConfig> ALL = List.of(EVENTS, REJECTED_DOCUMENTS);

  private BuiltInTables() {}

  public static Optional<IndexConfig> find(IndexId id) {
    return ALL.stream().filter(config -> config.indexId().equals(id)).findFirst();
  }
}
