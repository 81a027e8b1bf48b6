package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.mapper.RowMapper;

/**
 * The input is a letter and an OTLP body: L for logs and T for spans, in capitals for protobuf and
 * in lower case for JSON.
 *
 * <p>What protobuf's generated classes read must give the rows that {@link ReferenceOtlp} makes of
 * it, and the same again in the other encoding. Any other body may be refused or stored, since bad
 * UTF-8 is mended and unused fields are not read, but what is stored must be well-formed.
 */
final class OtlpTarget extends Target {
  private static final String JSON = "application/json";
  private static final String PROTOBUF = "application/x-protobuf";

  private final IngestServer server;
  private final Signal logs =
      new Signal(
          "/v1/logs",
          "events",
          ExportLogsServiceRequest.getDefaultInstance(),
          ExportLogsServiceResponse.getDefaultInstance());
  private final Signal spans =
      new Signal(
          "/v1/traces",
          "siglake-traces-default",
          ExportTraceServiceRequest.getDefaultInstance(),
          ExportTraceServiceResponse.getDefaultInstance());

  private record Signal(String path, String index, Message request, Message response) {
    List<FramePayload> frames(IngestServer.Outcome outcome) {
      assertThat(outcome.frames().keySet()).isSubsetOf(index);
      return outcome.frames().getOrDefault(index, List.of());
    }
  }

  OtlpTarget(Path directory) {
    server = new IngestServer(directory, 1 << 24);
  }

  @Override
  void check(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    Signal signal = (input[0] & 0x10) == 0 ? logs : spans;
    byte[] body = Arrays.copyOfRange(input, 1, input.length);
    if ((input[0] & 0x20) == 0) {
      checkProtobuf(signal, body);
    } else {
      checkJson(signal, body);
    }
  }

  private void checkProtobuf(Signal signal, byte[] body) throws IOException {
    IngestServer.Outcome outcome = server.post(signal.path(), PROTOBUF, body);
    Message request;
    try {
      request = signal.request().getParserForType().parseFrom(strictReader(body));
    } catch (InvalidProtocolBufferException e) {
      checkWellFormed(signal, outcome);
      return;
    }
    boolean canonical = Arrays.equals(request.toByteArray(), body);
    if (!canonical) {
      // A generated class forgets to clear a message when another member of its oneof follows.
      Message merged = DynamicMessage.parseFrom(request.getDescriptorForType(), body);
      request = request.getParserForType().parseFrom(merged.toByteString());
    }
    // Records are streamed, so what they belong to cannot change behind them.
    if (!canonical && outcome.text().contains("comes again after")) {
      outcome.assertRefused();
    } else {
      checkAgainst(request, signal, outcome);
    }
    checkAgainst(request, signal, server.post(signal.path(), JSON, OtlpJson.print(request)));
  }

  /** With ten bytes in its buffer, protobuf reads a varint that is too long as one of ten. */
  private static CodedInputStream strictReader(byte[] body) {
    return CodedInputStream.newInstance(new ByteArrayInputStream(body), Long.BYTES);
  }

  private void checkJson(Signal signal, byte[] body) throws IOException {
    IngestServer.Outcome outcome = server.post(signal.path(), JSON, body);
    Optional<ReferenceJson> json =
        ReferenceJson.of(new String(body, UTF_8).replaceFirst("^\uFEFF", ""));
    if (json.isEmpty()) {
      outcome.assertRefused();
      return;
    }
    Optional<Message> request = OtlpJson.parse(json.get(), signal.request());
    // Protobuf's parser also takes a one-element array for a scalar, and any word for an enum.
    if (request.isEmpty() || outcome.text().contains("is not OTLP JSON")) {
      checkWellFormed(signal, outcome);
    } else {
      checkAgainst(request.get(), signal, outcome);
    }
    if (request.isPresent()) {
      checkAgainst(
          request.get(), signal, server.post(signal.path(), PROTOBUF, request.get().toByteArray()));
    }
  }

  private static void checkWellFormed(Signal signal, IngestServer.Outcome outcome) {
    if (outcome.status() != 200) {
      outcome.assertRefused();
    }
    RowMapper mapper = Mapped.mapper(ReferenceOtlp.mappingOf(signal.request()));
    assertThat(Mapped.of(signal.frames(outcome), mapper).rows())
        .allSatisfy(row -> assertThat(row.values()).doesNotContainNull());
  }

  private static void checkAgainst(Message request, Signal signal, IngestServer.Outcome outcome)
      throws IOException {
    ReferenceOtlp expected = new ReferenceOtlp(request);
    if (expected.hasTooDeepOrigin()) {
      outcome.assertRefused();
      return;
    }
    assertThat(outcome.status()).as(outcome::text).isEqualTo(200);
    assertThat(refusedRecords(signal, outcome)).as(outcome::text).isEqualTo(expected.tooDeep());
    expected.assertStoredIn(signal.frames(outcome));
  }

  private static long refusedRecords(Signal signal, IngestServer.Outcome outcome)
      throws IOException {
    boolean json =
        outcome.answer().headers().firstValue("Content-Type").orElse("").startsWith(JSON);
    Message answer =
        json
            ? OtlpJson.parse(ReferenceJson.of(outcome.text()).orElseThrow(), signal.response())
                .orElseThrow()
            : signal.response().getParserForType().parseFrom(outcome.answer().body());
    return answer instanceof ExportLogsServiceResponse logs
        ? logs.getPartialSuccess().getRejectedLogRecords()
        : ((ExportTraceServiceResponse) answer).getPartialSuccess().getRejectedSpans();
  }

  @Override
  public void close() {
    server.close();
  }
}
