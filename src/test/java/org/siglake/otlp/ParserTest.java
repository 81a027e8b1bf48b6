package org.siglake.otlp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.UnknownFieldSet;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.ArrayValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.siglake.fuzz.OtlpJson;
import org.siglake.fuzz.ReferenceOtlp;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.redact.Redactor;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.testing.Frames;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestSettings;

/** Holds the parser, with no server, against what protobuf's generated classes read. */
class ParserTest {
  private static final int MAX_DEPTH = 100;
  private static final Redactor NO_RULES = new Redactor(TestSettings.of(IngestSettings.class));

  private final Random random = Seeds.random();
  private final RandomWire wire = new RandomWire(random);

  @ParameterizedTest
  @EnumSource
  void readsFieldsInAnyOrderAndHoweverOftenTheyCome(Signal signal) throws IOException {
    for (int rows = 0; rows < 500; ) {
      rows += assertSameRows(signal, wire.message(signal.request));
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesABodyThatIsCutShortUnlessItIsCutBetweenResources(Signal signal) throws IOException {
    for (int refusals = 0; refusals < 200; ) {
      ByteString whole = wire.message(signal.request);
      ByteString cut = whole.substring(0, random.nextInt(whole.size() + 1));
      if (catchThrowable(() -> generated(signal, cut)) == null) {
        assertSameRows(signal, cut);
      } else {
        assertThatThrownBy(() -> read(signal, cut))
            .isInstanceOf(InvalidProtocolBufferException.class);
        refusals++;
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void transcodesJsonToTheMessageThatItWasPrintedFrom(Signal signal) throws IOException {
    for (int trial = 0; trial < 50; trial++) {
      Message request = generated(signal, wire.message(signal.request));

      CodedInputStream transcoded =
          JsonTranscoder.transcode(
              new ByteArrayInputStream(OtlpJson.print(request)),
              signal.request,
              bytes -> {},
              NO_RULES);

      assertThat(request.getParserForType().parseFrom(transcoded)).isEqualTo(request);
    }
  }

  @Test
  void lastOfARepeatedSingleFieldCountsAndThePartsOfAMessageAreMerged() throws IOException {
    ByteString parts = part("INFO", 1).concat(part("WARN", 2));

    List<FramePayload> frames = read(Signal.LOGS, export(parts));

    LogRecord merged = LogRecord.newBuilder().setSeverityText("WARN").setBody(array(1, 2)).build();
    new ReferenceOtlp(generated(Signal.LOGS, export(merged.toByteString()))).assertStoredIn(frames);
  }

  @Test
  void refusesAFieldThatIsCutShortInsideAWholeRecord() {
    ByteString whole = part("INFO", 1);

    assertThatThrownBy(() -> read(Signal.LOGS, export(whole.substring(0, whole.size() - 1))))
        .isInstanceOf(InvalidProtocolBufferException.class);
  }

  @Test
  void refusesAResourceThatChangesBehindItsRecords() {
    ByteString resource = field(ResourceLogs.RESOURCE_FIELD_NUMBER, ByteString.EMPTY);
    ByteString group = resource.concat(scope(part("INFO", 1))).concat(resource);
    ByteString body = field(ExportLogsServiceRequest.RESOURCE_LOGS_FIELD_NUMBER, group);

    assertThatThrownBy(() -> read(Signal.LOGS, body))
        .hasMessageContaining("comes again after its records");
  }

  private static int assertSameRows(Signal signal, ByteString body) throws IOException {
    return new ReferenceOtlp(generated(signal, body)).assertStoredIn(read(signal, body));
  }

  private static Message generated(Signal signal, ByteString body) throws IOException {
    Parser<? extends Message> parser =
        signal == Signal.LOGS
            ? ExportLogsServiceRequest.parser()
            : ExportTraceServiceRequest.parser();
    // A generated class forgets to clear a message when another member of its oneof follows.
    ByteString merged = DynamicMessage.parseFrom(signal.request, body).toByteString();
    return DiscardUnknownFieldsParser.wrap(parser).parseFrom(merged);
  }

  /** From a stream, whose end the reader cannot know beforehand. */
  private static List<FramePayload> read(Signal signal, ByteString body) throws IOException {
    List<FramePayload> frames = new ArrayList<>();
    AnyValues values =
        new AnyValues(new TextRepair(new SimpleMeterRegistry()), NO_RULES, MAX_DEPTH);
    try (BufferAllocator allocator = new RootAllocator();
        RecordRows rows = signal.rows(values, Frames.ARRIVAL_NANOS, allocator, frames::add)) {
      new ExportReader(rows, bytes -> {}, Long.MAX_VALUE)
          .read(CodedInputStream.newInstance(body.newInput()));
      rows.flush();
    }
    return frames;
  }

  private static ByteString part(String severity, long item) {
    return LogRecord.newBuilder()
        .setSeverityText(severity)
        .setBody(array(item))
        .build()
        .toByteString();
  }

  private static AnyValue array(long... items) {
    ArrayValue.Builder array = ArrayValue.newBuilder();
    for (long item : items) {
      array.addValuesBuilder().setIntValue(item);
    }
    return AnyValue.newBuilder().setArrayValue(array).build();
  }

  private static ByteString export(ByteString record) {
    return field(ExportLogsServiceRequest.RESOURCE_LOGS_FIELD_NUMBER, scope(record));
  }

  private static ByteString scope(ByteString record) {
    return field(
        ResourceLogs.SCOPE_LOGS_FIELD_NUMBER, field(ScopeLogs.LOG_RECORDS_FIELD_NUMBER, record));
  }

  private static ByteString field(int number, ByteString content) {
    return UnknownFieldSet.newBuilder()
        .mergeLengthDelimitedField(number, content)
        .build()
        .toByteString();
  }
}
