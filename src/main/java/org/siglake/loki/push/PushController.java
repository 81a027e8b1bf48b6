package org.siglake.loki.push;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.lang3.StringUtils;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.ingest.CommitMode;
import org.siglake.ingest.IdempotencyKey;
import org.siglake.ingest.IngestService;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.PendingRows;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.http.BodyStream;
import org.siglake.ingest.http.TakesCommitMode;
import org.siglake.ingest.redact.Redactor;
import org.siglake.logql.PushedRows;
import org.siglake.loki.PlainErrors;
import org.siglake.mapping.Access;
import org.siglake.mapping.frame.EventEncoder;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.siglake.wal.Lane;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.PostMapping;

/** The route to which Promtail, Alloy and Loki's other shippers send. */
@ServedOn(Port.INGEST)
@Tag(name = "Loki")
record PushController(
    IngestService service,
    IngestSettings settings,
    TextRepair repair,
    Redactor redactor,
    BufferAllocator allocator) {
  private static final String PUSH = "/loki/api/v1/push";

  /** A body lies in its pieces, and then in one array. */
  private static final int COPIES = 2;

  @Bean
  static SecurityFilterChain lokiPushChain(ChainBuilder chain) {
    return chain.on(Port.INGEST).allow(Scope.INGEST, PUSH).errors(PlainErrors::answer).build();
  }

  @PostMapping(PUSH)
  @Operation(summary = "Store Loki's streams in the index loki")
  @TakesCommitMode
  @RequestBody(
      required = true,
      description = "A PushRequest: JSON, or else protobuf in a block of snappy",
      content = {
        @Content(mediaType = MediaType.APPLICATION_JSON_VALUE),
        @Content(mediaType = MediaType.APPLICATION_PROTOBUF_VALUE)
      })
  @ApiResponse(responseCode = "204", description = "Every entry is stored", content = @Content)
  @ApiResponse(
      responseCode = "default",
      description = "The reason, as plain text",
      content = @Content)
  ResponseEntity<String> push(Access access, HttpServletRequest request) throws IOException {
    CommitMode mode =
        CommitMode.of(
            request.getParameter(CommitMode.PARAMETER), request.getHeader(CommitMode.HEADER));
    Lane lane = new Lane(access.tenant(), access.require(PushedRows.INDEX));
    try (PendingRows pending = service.begin(access.tenant());
        EventEncoder encoder = new EventEncoder(allocator, frame -> pending.add(lane, frame))) {
      StreamRows rows =
          new StreamRows(encoder, redactor, pending, settings.maxDocumentBytes().toBytes());
      read(request, pending, rows);
      encoder.flush();
      rows.requireStreams();
      Optional<String> warning = service.store(pending, mode).warning();
      rows.requireNoRefusal();
      return warning
          .map(ResponseEntity.accepted().contentType(MediaType.TEXT_PLAIN)::body)
          .orElseGet(ResponseEntity.noContent()::build);
    }
  }

  private void read(HttpServletRequest request, PendingRows pending, StreamRows rows)
      throws IOException {
    boolean json =
        StringUtils.startsWithIgnoreCase(
            request.getContentType(), MediaType.APPLICATION_JSON_VALUE);
    String key = request.getHeader(IdempotencyKey.HEADER);
    byte[] body;
    try (BodyStream stream = BodyStream.of(request, settings.maxBodyBytes())) {
      body =
          new ProxyInputStream(pending.identify(key, json ? stream.text() : stream)) {
            @Override
            protected void afterRead(int count) {
              pending.reserve((long) COPIES * Math.max(count, 0));
            }
          }.readAllBytes();
    }
    if (key == null) {
      pending.identify(body);
    }
    if (json) {
      JsonPush.read(body, repair, redactor, rows);
    } else {
      // Alloy names the snappy of the format in this header, and so it is undone already.
      boolean unpacked =
          requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_ENCODING), "")
              .toLowerCase(Locale.ROOT)
              .contains("snappy");
      ProtobufPush.read(
          unpacked ? body : ProtobufPush.unsnap(body, settings.maxBodyBytes(), pending),
          repair,
          rows);
    }
  }
}
