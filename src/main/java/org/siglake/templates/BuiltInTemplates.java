package org.siglake.templates;

import static org.siglake.mapping.FieldMapping.required;

import java.util.List;
import java.util.stream.Stream;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.IndexPattern;
import org.siglake.mapping.MappingMode;
import org.siglake.tokenizer.Tokenizer;

/** The templates that take part for every tenant, unless it stores one of the same id. */
final class BuiltInTemplates {
  private static final DocMapping SPANS =
      new DocMapping(
          MappingMode.DYNAMIC,
          DocMapping.TIMESTAMP,
          List.of(
              required(DocMapping.TIMESTAMP, FieldType.DATETIME),
              label("trace_id"),
              label("span_id"),
              label("parent_span_id"),
              label("service"),
              label("name"),
              label("kind"),
              label("status_code"),
              FieldMapping.optional("duration_nanos", FieldType.LONG),
              required(DocMapping.TIMESTAMP_NS, FieldType.LONG)),
          List.of("service", "name", "kind", "status_code", "trace_id"),
          List.of("name"));

  private static final DocMapping LOGS = BuiltInTables.EVENTS.docMapping();

  static final List<IndexTemplate> ALL =
      List.of(
          template("siglake-logs", 0, LOGS, "siglake-logs-*"),
          template("siglake-traces", 0, SPANS, "siglake-traces-*"),
          template(
              "siglake-shippers",
              Integer.MIN_VALUE,
              LOGS,
              "filebeat-*",
              "logstash",
              "logstash-*",
              "ecs-logstash*",
              "vector-*",
              "logs-*-*",
              "fluent-bit",
              "fluentd",
              "loki",
              "pino",
              "system"));

  private BuiltInTemplates() {}

  private static FieldMapping label(String name) {
    return FieldMapping.optionalText(name, Tokenizer.RAW);
  }

  private static IndexTemplate template(
      String id, int priority, DocMapping mapping, String... patterns) {
    return new IndexTemplate(
        new TemplateId(id),
        Stream.of(patterns).map(IndexPattern::new).toList(),
        priority,
        mapping,
        null);
  }
}
