package org.siglake.ingest.signals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.util.JsonFormat;
import com.google.rpc.Code;
import com.google.rpc.Status;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.siglake.platform.Port;
import org.siglake.platform.Roles;
import org.siglake.platform.ServedOn;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Refuses in OTLP's own terms, so that an exporter logs the reason and does not retry. */
@Hidden
@RestController
@Profile(Roles.INGEST)
@ServedOn(Port.INGEST)
final class OtherSignalsController {
  @PostMapping({"/v1/{signal:traces|metrics}", "/v1development/{signal:profiles}"})
  ResponseEntity<byte[]> refuse(@PathVariable String signal, HttpServletRequest request)
      throws IOException {
    Status status =
        Status.newBuilder()
            .setCode(Code.UNIMPLEMENTED_VALUE)
            .setMessage("OTLP %s are not stored: export only logs to Siglake.".formatted(signal))
            .build();
    ResponseEntity.BodyBuilder answer = ResponseEntity.status(HttpStatus.NOT_IMPLEMENTED);
    if (requireNonNullElse(request.getContentType(), "").contains("protobuf")) {
      return answer.contentType(MediaType.APPLICATION_PROTOBUF).body(status.toByteArray());
    }
    String json = JsonFormat.printer().omittingInsignificantWhitespace().print(status);
    return answer.contentType(MediaType.APPLICATION_JSON).body(json.getBytes(UTF_8));
  }
}
