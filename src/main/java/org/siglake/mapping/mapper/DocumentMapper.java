package org.siglake.mapping.mapper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.json.JsonObject.Unclaimed;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.MappingMode;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.FieldSource.Fallback;
import org.siglake.mapping.mapper.MappedRows.Misfits;
import org.siglake.mapping.sender.ParsedDocument;
import org.siglake.mapping.sender.ResolvedKey;
import org.siglake.mapping.sender.SenderKey;
import org.siglake.mapping.sender.SenderKey.Form;
import org.siglake.mapping.sender.SenderKeys;

/**
 * Writes JSON documents into the rows of one batch. They have been acknowledged already, so a value
 * that fits no column goes to {@code attributes}. Not thread-safe.
 */
final class DocumentMapper {
  private static final byte[] TRACE_ID_MEMBER =
      ("\"" + SenderKeys.TRACE_ID_NAME + "\":").getBytes(UTF_8);

  private final MappingMode mode;
  private final MappingSettings settings;
  private final List<FieldSource> sources;
  private final List<ResolvedKey[]> places;
  private final ResolvedKey[] traceIds;
  private final List<FieldVector> columns;
  private final int timeColumn;
  private final int nanosColumn;
  private final boolean likeEvents;

  /** The time field's own key, if the shipper's comes before it. */
  private final @Nullable ResolvedKey outranked;

  private final JsonObject document;
  private final ParsedDocument keyed;
  private final ValueConverter values;
  private final ByteBuilder text = new ByteBuilder();
  private final ByteBuilder attributes = new ByteBuilder();
  private long unconvertedValues;
  private long arrivalTimes;
  private long strictResidualRows;

  DocumentMapper(
      DocMapping mapping,
      MappingSettings settings,
      DocumentLayout layout,
      JsonObject document,
      VectorSchemaRoot batch) {
    this.document = document;
    List<String> names = mapping.fieldMappings().stream().map(FieldMapping::name).toList();
    this.mode = mapping.mode();
    this.settings = settings;
    this.sources = layout.sources();
    this.places = layout.places();
    this.traceIds = layout.traceIds();
    this.keyed = new ParsedDocument(document, layout.paths());
    this.values = new ValueConverter(document, keyed);
    this.columns = batch.getFieldVectors();
    this.timeColumn = names.indexOf(mapping.timestampField());
    this.nanosColumn =
        mapping.declares(DocMapping.TIMESTAMP_NS, FieldType.LONG)
            ? names.indexOf(DocMapping.TIMESTAMP_NS)
            : -1;
    this.likeEvents = mapping.resemblesEvents();
    this.outranked =
        mapping.prefersShipperTime()
            ? ResolvedKey.of(
                List.of(SenderKey.alias(DocMapping.TIMESTAMP, Form.ANY)), layout.paths())[0]
            : null;
  }

  /**
   * Fills one row.
   *
   * @return why the document cannot be a row, in which case the next one overwrites it
   */
  Optional<String> map(ByteBuilder json, long arrivalNanos, int row) {
    keyed.parse(json);
    int unconverted = 0;
    for (int i = 0; i < sources.size(); i++) {
      if (i != timeColumn && i != nanosColumn) {
        FieldSource source = sources.get(i);
        Outcome outcome = fill(source, places.get(i), columns.get(i), row);
        if (outcome != Outcome.FILLED && source.field().required()) {
          return Optional.of(refusal(source.field(), outcome));
        }
        unconverted += outcome == Outcome.UNCONVERTED ? 1 : 0;
      }
    }
    long eventNanos = eventTime(arrivalNanos);
    fillTime(eventNanos == EventTime.UNUSABLE ? arrivalNanos : eventNanos, row);
    int traceId = otherTraceId();
    Unclaimed unclaimed = mode == MappingMode.LENIENT ? Unclaimed.DROP : Unclaimed.WRITE;
    int undeclared = document.writeRest(unclaimed, attributes);
    if (undeclared != JsonObject.ABSENT && mode == MappingMode.STRICT) {
      if (settings.enforcesStrict()) {
        return Optional.of(
            "The field \"%s\" is not declared, and the index is strict."
                .formatted(document.name(undeclared)));
      }
      strictResidualRows++;
    }
    if (traceId != JsonObject.ABSENT) {
      appendTraceId(traceId);
    }
    if (!attributes.isEmpty()) {
      ArrowBatches.setValue(columns.get(sources.size()), row, attributes);
    }
    unconvertedValues += unconverted;
    arrivalTimes += eventNanos == EventTime.UNUSABLE ? 1 : 0;
    return Optional.empty();
  }

  Misfits misfits() {
    return new Misfits(unconvertedValues, arrivalTimes, strictResidualRows);
  }

  private Outcome fill(FieldSource source, ResolvedKey[] candidates, FieldVector column, int row) {
    for (ResolvedKey place : candidates) {
      int member = keyed.locate(place);
      if (member == JsonObject.ABSENT) {
        continue;
      }
      if (values.convert(place, member, source.field().type(), column, row)) {
        keyed.claim(place, member);
        return Outcome.FILLED;
      }
      document.keep(member);
      column.setNull(row);
      return Outcome.UNCONVERTED;
    }
    if (source.fallback() instanceof Fallback.Text text) {
      ArrowBatches.setValue(column, row, text.value());
    } else if (source.fallback() instanceof Fallback.WholeDocument) {
      document.readable(text);
      ArrowBatches.setValue(column, row, text);
    } else {
      column.setNull(row);
      return Outcome.ABSENT;
    }
    return Outcome.FILLED;
  }

  private void fillTime(long nanos, int row) {
    ((TimeStampVector) columns.get(timeColumn)).setSafe(row, EventTime.toMicros(nanos));
    if (nanosColumn >= 0) {
      ((BigIntVector) columns.get(nanosColumn)).setSafe(row, nanos);
      // The column always follows the event time. A value that says otherwise is not lost.
      int given = keyed.locate(places.get(nanosColumn)[0]);
      if (given != JsonObject.ABSENT && values.time(given) == nanos) {
        document.take(given);
      } else if (given != JsonObject.ABSENT) {
        document.keep(given);
      }
    }
  }

  private long eventTime(long arrivalNanos) {
    for (ResolvedKey place : places.get(timeColumn)) {
      int member = keyed.locate(place);
      if (member == JsonObject.ABSENT) {
        continue;
      }
      long nanos = time(place, member, arrivalNanos);
      if (nanos != EventTime.UNUSABLE) {
        keyed.claim(place, member);
        keepOutranked(member);
        return nanos;
      }
      if (place.key().isAlias()) {
        document.keep(member);
      }
    }
    return EventTime.UNUSABLE;
  }

  private long time(ResolvedKey place, int member, long arrivalNanos) {
    if (place.key().form() == Form.MOMENT) {
      return values.moment(member, arrivalNanos);
    }
    return likeEvents ? values.timeUnlessSmall(member) : values.time(member);
  }

  /** Its key is declared, so a lenient table must not drop it, nor a strict one refuse it. */
  private void keepOutranked(int winner) {
    int loser = outranked == null ? JsonObject.ABSENT : keyed.locate(outranked);
    if (loser != JsonObject.ABSENT && loser != winner) {
      document.keep(loser);
    }
  }

  /** The member that holds a trace id, unless the document has one under the usual name. */
  private int otherTraceId() {
    int usual = traceIds.length == 0 ? JsonObject.ABSENT : keyed.member(traceIds[0]);
    if (usual != JsonObject.ABSENT && !document.isNull(usual)) {
      return JsonObject.ABSENT;
    }
    for (ResolvedKey place : traceIds) {
      int member = keyed.locate(place);
      if (member != JsonObject.ABSENT) {
        if (usual != JsonObject.ABSENT) {
          document.take(usual);
        }
        return member;
      }
    }
    return JsonObject.ABSENT;
  }

  private void appendTraceId(int member) {
    if (attributes.isEmpty()) {
      attributes.append('{');
    } else {
      attributes.setLength(attributes.length() - 1).append(',');
    }
    document.json(member, text);
    attributes.append(TRACE_ID_MEMBER).append(text).append('}');
  }

  private static String refusal(FieldMapping field, Outcome outcome) {
    return outcome == Outcome.ABSENT
        ? "The required field \"%s\" is missing or null.".formatted(field.name())
        : "The value of the required field \"%s\" does not convert to %s."
            .formatted(field.name(), field.type());
  }

  private enum Outcome {
    FILLED,
    ABSENT,
    UNCONVERTED
  }
}
