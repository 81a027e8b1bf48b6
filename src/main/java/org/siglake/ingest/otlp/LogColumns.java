package org.siglake.ingest.otlp;

import static org.siglake.ingest.otlp.ProtoFields.BYTES;
import static org.siglake.ingest.otlp.ProtoFields.FIXED64;
import static org.siglake.ingest.otlp.ProtoFields.TYPE_BITS;
import static org.siglake.ingest.otlp.ProtoFields.VARINT;

import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.resource.v1.Resource;
import java.io.IOException;
import java.util.List;
import org.siglake.ingest.otlp.AnyValues.Column;
import org.siglake.mapping.EventRows;
import org.siglake.platform.ByteBuilder;

/** The rules by which a log record, its scope and its resource become a row. Not thread-safe. */
final class LogColumns {
  private static final int RESOURCE_ATTRIBUTE =
      Resource.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int SCOPE_NAME = InstrumentationScope.NAME_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int SCOPE_ATTRIBUTE =
      InstrumentationScope.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int TIME = LogRecord.TIME_UNIX_NANO_FIELD_NUMBER << TYPE_BITS | FIXED64;
  private static final int OBSERVED_TIME =
      LogRecord.OBSERVED_TIME_UNIX_NANO_FIELD_NUMBER << TYPE_BITS | FIXED64;
  private static final int SEVERITY_NUMBER =
      LogRecord.SEVERITY_NUMBER_FIELD_NUMBER << TYPE_BITS | VARINT;
  private static final int SEVERITY_TEXT =
      LogRecord.SEVERITY_TEXT_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int BODY = LogRecord.BODY_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int ATTRIBUTE = LogRecord.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int TRACE_ID = LogRecord.TRACE_ID_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int SPAN_ID = LogRecord.SPAN_ID_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int EVENT_NAME = LogRecord.EVENT_NAME_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int AS_TEXT = JsonTranscoder.TEXT_ID_OFFSET << TYPE_BITS;

  private final AnyValues values;
  private final EventRows rows;
  private final long arrivalNanos;

  private final EventRows.Row row = new EventRows.Row();
  private final ByteBuilder service = new ByteBuilder();
  private final ByteBuilder resourceMembers = new ByteBuilder();
  private final ByteBuilder scopeMembers = new ByteBuilder();
  private final ByteBuilder recordMembers = new ByteBuilder();
  private final List<Column> resourceColumns =
      List.of(new Column("host.name", row.host), new Column("service.name", service));
  private final List<Column> recordColumns =
      List.of(new Column("sourcetype", row.sourcetype), new Column("index", row.index));

  LogColumns(AnyValues values, EventRows rows, long arrivalNanos) {
    this.values = values;
    this.rows = rows;
    this.arrivalNanos = arrivalNanos;
  }

  /** Sets the resource of the scopes that follow. */
  void resource(ProtoFields resource) throws IOException {
    values.begin();
    row.host.clear().append(EventRows.DEFAULT_HOST);
    service.clear();
    resourceMembers.clear();
    while (resource.next()) {
      if (resource.tag() == RESOURCE_ATTRIBUTE) {
        values.attribute(resource.message(), resourceColumns, resourceMembers);
      }
    }
  }

  /** Sets the scope of the records that follow. */
  void scope(ProtoFields scope) throws IOException {
    values.begin();
    row.source.clear().append(EventRows.DEFAULT_SOURCE);
    scopeMembers.clear();
    while (scope.next()) {
      if (scope.tag() == SCOPE_ATTRIBUTE) {
        values.attribute(scope.message(), List.of(), scopeMembers);
      } else if (scope.tag() == SCOPE_NAME && !scope.isEmpty()) {
        values.appendText(scope, row.source.clear());
        scopeMembers
            .append(",\"scope.name\":")
            .appendJsonString(row.source.array(), 0, row.source.length());
      }
    }
    if (!service.isEmpty()) {
      row.source.clear().append(service);
    }
  }

  void addRecord(ProtoFields record) throws IOException {
    values.begin();
    row.sourcetype.clear().append(EventRows.DEFAULT_SOURCETYPE);
    row.index.clear().append(EventRows.DEFAULT_INDEX);
    row.raw.clear();
    // Of two members with one name the later wins, so the record's come last.
    row.attributes.clear().append(resourceMembers).append(scopeMembers);
    recordMembers.clear();
    long time = 0;
    long observedTime = 0;
    while (record.next()) {
      switch (record.tag()) {
        case TIME -> time = record.number();
        case OBSERVED_TIME -> observedTime = record.number();
        case BODY -> values.setText(record.message(), row.raw);
        case ATTRIBUTE -> values.attribute(record.message(), recordColumns, row.attributes);
        case SEVERITY_NUMBER -> addSeverity(record.number());
        case SEVERITY_TEXT -> addText(",\"severity_text\":", record);
        case EVENT_NAME -> addText(",\"event_name\":", record);
        case TRACE_ID -> addId(",\"trace_id\":", record);
        case SPAN_ID -> addId(",\"span_id\":", record);
        case TRACE_ID + AS_TEXT -> addText(",\"trace_id\":", record);
        case SPAN_ID + AS_TEXT -> addText(",\"span_id\":", record);
        default -> {}
      }
    }
    if (time < 0) {
      // The field is unsigned, so this is past 2262, where no column can follow.
      recordMembers.append(",\"time_unix_nano\":").append(Long.toUnsignedString(time));
    }
    AnyValues.enclose(row.attributes.append(recordMembers), 0, '{', '}');
    long fallback = observedTime > 0 ? observedTime : arrivalNanos;
    rows.add(time > 0 ? time : fallback, row);
  }

  private void addSeverity(long severity) {
    if (severity != 0) {
      recordMembers.append(",\"severity_number\":").append(Long.toString(severity));
    }
  }

  private void addText(String memberStart, ProtoFields text) {
    if (!text.isEmpty()) {
      values.appendJsonString(text, recordMembers.append(memberStart));
    }
  }

  /** An id of the wrong length is kept as it is. */
  private void addId(String memberStart, ProtoFields id) {
    if (!id.isEmpty()) {
      recordMembers.append(memberStart).append('"');
      for (int i = id.start(); i < id.end(); i++) {
        recordMembers.appendHex(id.bytes()[i]);
      }
      recordMembers.append('"');
    }
  }
}
