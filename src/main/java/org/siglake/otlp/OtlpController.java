package org.siglake.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import com.google.rpc.Status;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.ErrorFormat;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.ingest.CommitMode;
import org.siglake.ingest.IdempotencyKey;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.http.BodyStream;
import org.siglake.ingest.http.TakesCommitMode;
import org.siglake.mapping.Access;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;

/** OTLP over HTTP. Every answer, an error too, is in the request's encoding. */
@ServedOn(Port.INGEST)
@Tag(name = "OTLP")
record OtlpController(OtlpIngest otlp, IngestSettings settings) {

  @Bean
  static SecurityFilterChain otlpChain(ChainBuilder chain) {
    return chain
        .on(Port.INGEST)
        .allow(
            Scope.INGEST,
            "/v1/{signal:logs|traces|metrics}",
            "/v1development/profiles",
            "/otlp/v1/logs")
        .errors(OtlpController::refusal)
        .build();
  }

  @PostMapping({"/v1/logs", "/otlp/v1/logs"})
  @Operation(summary = "Store OTLP log records in the table events")
  @TakesCommitMode
  @RequestBody(
      required = true,
      description = "An ExportLogsServiceRequest",
      content = {
        @Content(mediaType = MediaType.APPLICATION_PROTOBUF_VALUE),
        @Content(mediaType = MediaType.APPLICATION_JSON_VALUE)
      })
  @ApiResponse(
      responseCode = "200",
      description = "An ExportLogsServiceResponse",
      content = @Content)
  @ApiResponse(responseCode = "default", description = "A google.rpc.Status", content = @Content)
  ResponseEntity<byte[]> logs(Access access, HttpServletRequest request) throws IOException {
    return export(Signal.LOGS, access, request);
  }

  @PostMapping("/v1/traces")
  @Operation(summary = "Store OTLP spans in the index siglake-traces-default")
  @TakesCommitMode
  @RequestBody(
      required = true,
      description = "An ExportTraceServiceRequest",
      content = {
        @Content(mediaType = MediaType.APPLICATION_PROTOBUF_VALUE),
        @Content(mediaType = MediaType.APPLICATION_JSON_VALUE)
      })
  @ApiResponse(
      responseCode = "200",
      description = "An ExportTraceServiceResponse",
      content = @Content)
  @ApiResponse(responseCode = "default", description = "A google.rpc.Status", content = @Content)
  ResponseEntity<byte[]> traces(Access access, HttpServletRequest request) throws IOException {
    return export(Signal.TRACES, access, request);
  }

  private ResponseEntity<byte[]> export(Signal signal, Access access, HttpServletRequest request)
      throws IOException {
    if (!isProtobuf(request) && !mediaType(request).equals(MediaType.APPLICATION_JSON_VALUE)) {
      throw ErrorCode.UNSUPPORTED_ENCODING.error(
          "Cannot read Content-Type \"%s\": use application/x-protobuf or application/json.",
          mediaType(request));
    }
    CommitMode mode =
        CommitMode.of(
            request.getParameter(CommitMode.PARAMETER), request.getHeader(CommitMode.HEADER));
    OtlpIngest.Export export =
        new OtlpIngest.Export(signal, access, mode, request.getHeader(IdempotencyKey.HEADER));
    try (BodyStream body = BodyStream.of(request, settings.maxBodyBytes())) {
      Message answer =
          isProtobuf(request) ? otlp.protobuf(export, body) : otlp.json(export, body.text());
      return encode(ResponseEntity.ok(), answer, request);
    }
  }

  /** In OTLP's own terms, so that an exporter logs the reason and does not retry. */
  @Hidden
  @PostMapping({"/v1/{signal:metrics}", "/v1development/{signal:profiles}"})
  void otherSignal(@PathVariable String signal) {
    throw ErrorCode.NOT_IMPLEMENTED.error(
        "OTLP %s are not stored: export only logs and traces to Siglake.", signal);
  }

  private static ResponseEntity<byte[]> refusal(
      SiglakeException failure, HttpServletRequest request) throws IOException {
    Status status =
        Status.newBuilder()
            .setCode(OtlpStatus.of(failure).getCode().value())
            .setMessage(failure.getMessage())
            .build();
    return encode(ErrorFormat.start(failure.code().httpStatus(), failure), status, request);
  }

  private static ResponseEntity<byte[]> encode(
      ResponseEntity.BodyBuilder answer, Message message, HttpServletRequest request)
      throws IOException {
    if (isProtobuf(request)) {
      return answer.contentType(MediaType.APPLICATION_PROTOBUF).body(message.toByteArray());
    }
    String json = JsonFormat.printer().omittingInsignificantWhitespace().print(message);
    return answer.contentType(MediaType.APPLICATION_JSON).body(json.getBytes(UTF_8));
  }

  private static boolean isProtobuf(HttpServletRequest request) {
    return Set.of(MediaType.APPLICATION_PROTOBUF_VALUE, "application/protobuf")
        .contains(mediaType(request));
  }

  private static String mediaType(HttpServletRequest request) {
    String header = requireNonNullElse(request.getContentType(), "");
    return header.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }
}
