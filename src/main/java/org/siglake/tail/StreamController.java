package org.siglake.tail;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexPattern;
import org.siglake.security.Authorizer;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Identity;
import org.siglake.security.Scope;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@ServedOn(Port.INGEST)
@Tag(name = "Live tail")
record StreamController(LiveTail tail, Authorizer authorizer) {

  @Bean
  static SecurityFilterChain tailChain(ChainBuilder chain) {
    return chain.on(Port.INGEST).allow(Scope.QUERY, "/api/v1/stream").build();
  }

  @GetMapping("/api/v1/stream")
  @Operation(summary = "Follow rows as they arrive, for one index, a pattern or all")
  @ApiResponse(
      responseCode = "200",
      description = "Server-sent events",
      content = @Content(mediaType = MediaType.TEXT_EVENT_STREAM_VALUE))
  void stream(
      Access access,
      @RequestParam(defaultValue = "*") String index,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    IndexPattern indexes = IndexPattern.parse(index);
    if (request.getContentLengthLong() > 0
        || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
      throw SiglakeException.invalid("This route takes no body.");
    }
    if (request.getMethod().equals("HEAD")) {
      response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
      return;
    }
    String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
    tail.open(
        new TailReader.Subscription(
            access.tenant(),
            id -> indexes.matches(id) && access.allows(id),
            () -> admitAgain(authorization, access)),
        () -> {
          response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
          response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
          response.setHeader("X-Accel-Buffering", "no");
          return request.startAsync();
        });
  }

  private void admitAgain(@Nullable String authorization, Access access) {
    Identity caller =
        authorizer.admit(authorization, List.of(access.tenant().value()), Set.of(Scope.QUERY));
    if (!caller.limit().covers(access.limit())) {
      throw ErrorCode.FORBIDDEN.error("The token is now for fewer indexes. Open the stream again.");
    }
  }
}
