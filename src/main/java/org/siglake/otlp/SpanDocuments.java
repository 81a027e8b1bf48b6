package org.siglake.otlp;

import static org.siglake.otlp.JsonTranscoder.AS_TEXT;
import static org.siglake.otlp.ProtoFields.BYTES;
import static org.siglake.otlp.ProtoFields.FIXED64;
import static org.siglake.otlp.ProtoFields.TYPE_BITS;
import static org.siglake.otlp.ProtoFields.VARINT;

import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.otlp.AnyValues.Column;

/**
 * The rules by which a span, its scope and its resource become a document. It is mapped later like
 * any other, since a tenant may give the index a mapping of its own. Not thread-safe.
 */
final class SpanDocuments implements RecordRows {
  private static final int TRACE_ID = Span.TRACE_ID_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int SPAN_ID = Span.SPAN_ID_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int TRACE_STATE = Span.TRACE_STATE_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int PARENT_ID = Span.PARENT_SPAN_ID_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int NAME = Span.NAME_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int KIND = Span.KIND_FIELD_NUMBER << TYPE_BITS | VARINT;
  private static final int START = Span.START_TIME_UNIX_NANO_FIELD_NUMBER << TYPE_BITS | FIXED64;
  private static final int END = Span.END_TIME_UNIX_NANO_FIELD_NUMBER << TYPE_BITS | FIXED64;
  private static final int ATTRIBUTE = Span.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int EVENT = Span.EVENTS_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int LINK = Span.LINKS_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int STATUS = Span.STATUS_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int STATUS_CODE = Status.CODE_FIELD_NUMBER << TYPE_BITS | VARINT;
  private static final int STATUS_MESSAGE = Status.MESSAGE_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int EVENT_TIME =
      Span.Event.TIME_UNIX_NANO_FIELD_NUMBER << TYPE_BITS | FIXED64;
  private static final int EVENT_NAME = Span.Event.NAME_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int EVENT_ATTRIBUTE =
      Span.Event.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int LINK_TRACE_ID = Span.Link.TRACE_ID_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int LINK_SPAN_ID = Span.Link.SPAN_ID_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int LINK_STATE = Span.Link.TRACE_STATE_FIELD_NUMBER << TYPE_BITS | BYTES;
  private static final int LINK_ATTRIBUTE = Span.Link.ATTRIBUTES_FIELD_NUMBER << TYPE_BITS | BYTES;

  private static final List<String> KINDS =
      List.of("unspecified", "internal", "server", "client", "producer", "consumer");
  private static final List<String> STATUS_CODES = List.of("unset", "ok", "error");

  /** An attribute with the name of one of the span's own members would hide it, or be hidden. */
  private static final List<Column> RENAMED =
      Stream.of(
              "timestamp",
              "timestamp_ns",
              "trace_id",
              "span_id",
              "parent_span_id",
              "service",
              "name",
              "kind",
              "status_code",
              "duration_nanos",
              "status_message",
              "trace_state",
              "events",
              "links")
          .map(key -> Column.renamed(key, "attributes." + key))
          .toList();

  private final AnyValues values;
  private final DocumentEncoder rows;
  private final long arrivalNanos;
  private final Origin origin;
  private final ByteBuilder service = new ByteBuilder();
  private final ByteBuilder document = new ByteBuilder();
  private final ByteBuilder events = new ByteBuilder();
  private final ByteBuilder links = new ByteBuilder();
  private final FieldMembers spanFields = new FieldMembers();
  private final FieldMembers partFields = new FieldMembers();
  private final ByteBuilder itemAttributes = new ByteBuilder();
  private final List<Column> resourceColumns =
      Stream.concat(Stream.of(new Column("service.name", service)), RENAMED.stream()).toList();

  SpanDocuments(AnyValues values, DocumentEncoder rows, long arrivalNanos) {
    this.values = values;
    this.rows = rows;
    this.arrivalNanos = arrivalNanos;
    this.origin = new Origin(values);
  }

  @Override
  public void resource(ProtoFields resource) throws IOException {
    service.clear().append("unknown_service");
    origin.setResource(resource, resourceColumns);
  }

  @Override
  public void scope(ProtoFields scope) throws IOException {
    origin.setScope(scope, RENAMED);
  }

  @Override
  public void addRecord(ProtoFields span) throws IOException {
    values.begin();
    origin.appendMembers(document.clear());
    events.clear();
    links.clear();
    spanFields.clear();
    long start = 0;
    long end = 0;
    int kind = 0;
    ProtoFields status = null;
    while (span.next()) {
      switch (span.tag()) {
        case TRACE_ID, TRACE_ID + AS_TEXT ->
            values.addId(",\"trace_id\":", span, spanFields.of(span));
        case SPAN_ID, SPAN_ID + AS_TEXT -> values.addId(",\"span_id\":", span, spanFields.of(span));
        case PARENT_ID, PARENT_ID + AS_TEXT ->
            values.addId(",\"parent_span_id\":", span, spanFields.of(span));
        case TRACE_STATE -> values.addText(",\"trace_state\":", span, spanFields.of(span));
        case NAME -> values.addText(",\"name\":", span, spanFields.of(span));
        case KIND -> kind = span.enumNumber();
        case START -> start = span.number();
        case END -> end = span.number();
        case ATTRIBUTE -> values.attribute(span.message(), RENAMED, document);
        case EVENT -> addEvent(span.message());
        case LINK -> addLink(span.message());
        case STATUS -> status = span.messageAfter(status);
        default -> {}
      }
    }
    spanFields.appendTo(document);
    int statusCode = status == null ? 0 : addStatusMessage(status);
    document.append(",\"service\":").appendJsonString(service.array(), 0, service.length());
    addLabel(",\"kind\":\"", KINDS, kind);
    addLabel(",\"status_code\":\"", STATUS_CODES, statusCode);
    addTimes(start, end);
    addEnclosed(",\"events\":", events, '[', ']', document);
    addEnclosed(",\"links\":", links, '[', ']', document);
    AnyValues.enclose(document, 0, '{', '}');
    rows.add(arrivalNanos, document);
  }

  @Override
  public void flush() {
    rows.flush();
  }

  @Override
  public void close() {
    rows.close();
  }

  /** The fields are unsigned, so a negative time lies past 2262, where no column can follow. */
  private void addTimes(long start, long end) {
    // As text, since the mapping tells a number's unit by its size.
    Instant time = Instant.ofEpochSecond(0, start > 0 ? start : arrivalNanos);
    document.append(",\"timestamp\":\"").append(time.toString()).append('"');
    if (start < 0) {
      document.append(",\"start_time_unix_nano\":").append(Long.toUnsignedString(start));
    }
    if (start > 0 && end >= start) {
      document.append(",\"duration_nanos\":").append(Long.toString(end - start));
    } else if (end != 0) {
      document.append(",\"end_time_unix_nano\":").append(Long.toUnsignedString(end));
    }
  }

  /** A value from a later release of OTLP is kept as its number. */
  private void addLabel(String memberStart, List<String> labels, int number) {
    boolean known = number >= 0 && number < labels.size();
    document
        .append(memberStart)
        .append(known ? labels.get(number) : Integer.toString(number))
        .append('"');
  }

  /** Returns the status code. */
  private int addStatusMessage(ProtoFields status) throws IOException {
    int code = 0;
    partFields.clear();
    while (status.next()) {
      switch (status.tag()) {
        case STATUS_CODE -> code = status.enumNumber();
        case STATUS_MESSAGE ->
            values.addText(",\"status_message\":", status, partFields.of(status));
        default -> {}
      }
    }
    partFields.appendTo(document);
    return code;
  }

  private void addEvent(ProtoFields event) throws IOException {
    int start = startItem(events);
    while (event.next()) {
      switch (event.tag()) {
        case EVENT_TIME -> addEventTime(event.number(), partFields.of(event));
        case EVENT_NAME -> values.addText(",\"name\":", event, partFields.of(event));
        case EVENT_ATTRIBUTE -> values.attribute(event.message(), List.of(), itemAttributes);
        default -> {}
      }
    }
    endItem(events, start);
  }

  private static void addEventTime(long nanos, ByteBuilder member) {
    if (nanos != 0) {
      member.append(",\"time_unix_nano\":").append(Long.toUnsignedString(nanos));
    }
  }

  private void addLink(ProtoFields link) throws IOException {
    int start = startItem(links);
    while (link.next()) {
      switch (link.tag()) {
        case LINK_TRACE_ID, LINK_TRACE_ID + AS_TEXT ->
            values.addId(",\"trace_id\":", link, partFields.of(link));
        case LINK_SPAN_ID, LINK_SPAN_ID + AS_TEXT ->
            values.addId(",\"span_id\":", link, partFields.of(link));
        case LINK_STATE -> values.addText(",\"trace_state\":", link, partFields.of(link));
        case LINK_ATTRIBUTE -> values.attribute(link.message(), List.of(), itemAttributes);
        default -> {}
      }
    }
    endItem(links, start);
  }

  private int startItem(ByteBuilder items) {
    itemAttributes.clear();
    partFields.clear();
    return items.append(',').length();
  }

  private void endItem(ByteBuilder items, int start) {
    partFields.appendTo(items);
    addEnclosed(",\"attributes\":", itemAttributes, '{', '}', items);
    AnyValues.enclose(items, start, '{', '}');
  }

  private static void addEnclosed(
      String memberStart, ByteBuilder items, char open, char close, ByteBuilder members) {
    if (!items.isEmpty()) {
      AnyValues.enclose(items, 0, open, close);
      members.append(memberStart).append(items);
    }
  }
}
