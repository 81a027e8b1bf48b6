package org.siglake.otlp;

import static org.siglake.otlp.JsonTranscoder.AS_TEXT;
import static org.siglake.otlp.ProtoFields.BYTES;
import static org.siglake.otlp.ProtoFields.FIXED64;
import static org.siglake.otlp.ProtoFields.TYPE_BITS;
import static org.siglake.otlp.ProtoFields.VARINT;

import io.opentelemetry.proto.logs.v1.LogRecord;
import java.io.IOException;
import java.util.List;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.frame.EventEncoder;
import org.siglake.otlp.AnyValues.Column;

/** The rules by which a log record, its scope and its resource become a row. Not thread-safe. */
final class LogColumns implements RecordRows {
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

  private final AnyValues values;
  private final EventEncoder rows;
  private final long arrivalNanos;
  private final Origin origin;

  private final EventEncoder.Row row = new EventEncoder.Row();
  private final ByteBuilder service = new ByteBuilder();

  private final FieldMembers fields = new FieldMembers();
  private final List<Column> resourceColumns =
      List.of(new Column("host.name", row.host), new Column("service.name", service));
  private final List<Column> recordColumns =
      List.of(new Column("sourcetype", row.sourcetype), new Column("index", row.index));

  LogColumns(AnyValues values, EventEncoder rows, long arrivalNanos) {
    this.values = values;
    this.rows = rows;
    this.arrivalNanos = arrivalNanos;
    this.origin = new Origin(values);
  }

  @Override
  public void resource(ProtoFields resource) throws IOException {
    row.host.clear().append(EventEncoder.DEFAULT_HOST);
    service.clear();
    origin.setResource(resource, resourceColumns);
  }

  @Override
  public void scope(ProtoFields scope) throws IOException {
    origin.setScope(scope, List.of());
    row.source.clear().append(service.isEmpty() ? origin.scopeName() : service);
    if (row.source.isEmpty()) {
      row.source.append(EventEncoder.DEFAULT_SOURCE);
    }
  }

  @Override
  public void addRecord(ProtoFields record) throws IOException {
    values.begin();
    row.sourcetype.clear().append(EventEncoder.DEFAULT_SOURCETYPE);
    row.index.clear().append(EventEncoder.DEFAULT_INDEX);
    row.raw.clear();
    origin.appendMembers(row.attributes.clear());
    fields.clear();
    ProtoFields body = null;
    long time = 0;
    long observedTime = 0;
    while (record.next()) {
      switch (record.tag()) {
        case TIME -> time = record.number();
        case OBSERVED_TIME -> observedTime = record.number();
        case BODY -> body = record.messageAfter(body);
        case ATTRIBUTE -> values.attribute(record.message(), recordColumns, row.attributes);
        case SEVERITY_NUMBER -> addSeverity(record.enumNumber(), fields.of(record));
        case SEVERITY_TEXT -> values.addText(",\"severity_text\":", record, fields.of(record));
        case EVENT_NAME -> values.addText(",\"event_name\":", record, fields.of(record));
        case TRACE_ID, TRACE_ID + AS_TEXT ->
            values.addId(",\"trace_id\":", record, fields.of(record));
        case SPAN_ID, SPAN_ID + AS_TEXT -> values.addId(",\"span_id\":", record, fields.of(record));
        default -> {}
      }
    }
    if (body != null) {
      values.setText("body", body, row.raw);
    }
    fields.appendTo(row.attributes);
    if (time < 0) {
      // The field is unsigned, so this is past 2262, where no column can follow.
      row.attributes.append(",\"time_unix_nano\":").append(Long.toUnsignedString(time));
    }
    AnyValues.enclose(row.attributes, 0, '{', '}');
    long fallback = observedTime > 0 ? observedTime : arrivalNanos;
    rows.add(time > 0 ? time : fallback, row);
  }

  @Override
  public void flush() {
    rows.flush();
  }

  @Override
  public void close() {
    rows.close();
  }

  private static void addSeverity(int severity, ByteBuilder member) {
    if (severity != 0) {
      member.append(",\"severity_number\":").append(Integer.toString(severity));
    }
  }
}
