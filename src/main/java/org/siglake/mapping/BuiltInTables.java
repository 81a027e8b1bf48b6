package org.siglake.mapping;

import static org.siglake.mapping.FieldMapping.optional;
import static org.siglake.mapping.FieldMapping.optionalText;
import static org.siglake.mapping.FieldMapping.required;
import static org.siglake.mapping.FieldMapping.requiredText;

import java.util.List;
import java.util.Optional;
import org.siglake.tokenizer.Tokenizer;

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

  public static final IndexConfig QUERY_AUDIT =
      new IndexConfig(
          IndexId.QUERY_AUDIT,
          new DocMapping(
              MappingMode.LENIENT,
              DocMapping.TIMESTAMP,
              List.of(
                  required(DocMapping.TIMESTAMP, FieldType.DATETIME),
                  requiredText("subject", Tokenizer.RAW),
                  optionalText("email", Tokenizer.RAW),
                  requiredText("endpoint", Tokenizer.RAW),
                  requiredText("query", Tokenizer.DEFAULT),
                  optionalText("format", Tokenizer.RAW),
                  requiredText("priority", Tokenizer.RAW),
                  required("duration_ms", FieldType.LONG),
                  requiredText("status", Tokenizer.RAW),
                  optionalText("complexity", Tokenizer.RAW),
                  optional("estimated_bytes_scanned", FieldType.LONG),
                  optional("estimated_rows_processed", FieldType.LONG),
                  required("truncated", FieldType.BOOL),
                  optionalText("error", Tokenizer.DEFAULT)),
              List.of("subject", "status"),
              List.of("query", "error")),
          null,
          null);

  public static final List<IndexConfig> ALL = List.of(EVENTS, QUERY_AUDIT, REJECTED_DOCUMENTS);

  private BuiltInTables() {}

  public static Optional<IndexConfig> find(IndexId id) {
    return ALL.stream().filter(config -> config.indexId().equals(id)).findFirst();
  }
}
