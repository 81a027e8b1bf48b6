package org.siglake.elastic;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.ingest.http.TakesCommitMode;
import org.siglake.mapping.Access;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

@ServedOn(Port.INGEST)
@RequestMapping({ElasticPaths.PREFIX, ""})
final class BulkController {
  private final BulkIngest bulk;
  private final BriefAnswers brief = new BriefAnswers();

  BulkController(BulkIngest bulk) {
    this.bulk = bulk;
  }

  @RequestMapping(
      path = {"/_bulk", "/{index}/_bulk", ElasticPaths.INDEX + ElasticPaths.TYPE + "/_bulk"},
      method = {RequestMethod.POST, RequestMethod.PUT})
  @Operation(summary = "Append documents, each after its action")
  @TakesDocuments
  @TakesCommitMode
  @RequestBody(
      required = true,
      content = @Content(mediaType = "application/x-ndjson", schema = @Schema(type = "string")))
  @ApiResponse(
      responseCode = "200",
      description = "One item for each action, with a status of its own")
  void bulk(
      Access access,
      @PathVariable @Nullable String index,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    long start = System.nanoTime();
    Sender sender = Sender.of(request);
    BulkOutcome outcome = bulk.ingest(access, index, request);
    outcome.reportLateCommit(sender, response);
    List<BulkItem> items = outcome.items();
    boolean mightResend =
        sender == Sender.FLUENT_BIT
            || (outcome.fromWinston() && items.stream().anyMatch(BulkItem::isRefused));
    BulkAnswer answer = mightResend ? brief.of(items) : BulkAnswer.whole(items);
    answer.write(Duration.ofNanos(System.nanoTime() - start), response.getOutputStream());
  }
}
