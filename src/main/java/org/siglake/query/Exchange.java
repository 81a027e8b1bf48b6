package org.siglake.query;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.catalina.connector.ClientAbortException;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.query.format.Format;
import org.siglake.query.format.ResultWriter;
import org.siglake.sql.Query;
import org.siglake.sql.QueryEngine;
import org.siglake.sql.QueryHandle;
import org.siglake.sql.QueryOutcome;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** One admitted request: its turn in the engine, and its answer. For the request's own thread. */
final class Exchange {
  private static final String CLIENT_LEFT = "The client went away, or stopped reading.";

  private final QueryQueue.Ticket ticket;
  private final QueryHandle handle;
  private final ClientConnection client;
  private final HttpServletResponse response;

  Exchange(
      QueryQueue.Ticket ticket,
      QueryHandle handle,
      ClientConnection client,
      HttpServletResponse response) {
    this.ticket = ticket;
    this.handle = handle;
    this.client = client;
    this.response = response;
  }

  /** Waits for a slot, and then for the work. */
  <T> T await(Function<QueryHandle, CompletableFuture<T>> work) {
    return Waits.result(start(work), this::watchClient);
  }

  /** Sends a result once it is whole. */
  QueryOutcome sendWhole(QueryEngine engine, Query query, Spool spool) throws IOException {
    ResultWriter writer = Format.RECORDS.writer(spool.output());
    QueryOutcome outcome = await(running -> engine.run(query, running, writer));
    writer.finish(outcome);
    response.setContentType(Format.RECORDS.mediaType());
    response.setContentLengthLong(spool.size());
    try {
      spool.writeTo(response.getOutputStream());
    } catch (ClientAbortException | AsyncRequestNotUsableException e) {
      throw new SiglakeException(ErrorCode.CANCELLED, CLIENT_LEFT, e);
    }
    return outcome;
  }

  /** Sends a result as it is computed. Until its first block is full, a failure gets its status. */
  QueryOutcome stream(QueryEngine engine, Query query, Format format) {
    BlockPipe pipe = new BlockPipe(handle);
    ResultWriter writer = format.writer(pipe);
    CompletableFuture<QueryOutcome> run =
        start(running -> engine.run(query, running, writer))
            .whenComplete((outcome, failure) -> pipe.end());
    boolean connected = true;
    Optional<byte[]> block = pipe.next(this::watchClient);
    while (block.isPresent()) {
      connected = connected && send(format, block.get());
      block = pipe.next(this::watchClient);
    }
    try {
      QueryOutcome outcome = Waits.result(run, () -> {});
      writer.finish(outcome);
      if (!connected || !send(format, pipe.rest())) {
        throw new SiglakeException(ErrorCode.CANCELLED, CLIENT_LEFT);
      }
      return outcome;
    } catch (SiglakeException failure) {
      if (connected && response.isCommitted()) {
        send(format, format.brokenEnd(failure));
      }
      throw failure;
    }
  }

  private <T> CompletableFuture<T> start(Function<QueryHandle, CompletableFuture<T>> work) {
    ticket.awaitSlot(
        () -> {
          if (handle.isOverdue()) {
            throw new SiglakeException(
                ErrorCode.TOO_MANY_REQUESTS,
                "The query's time ran out while it waited behind others (--max-running-queries). Try again shortly.");
          }
          watchClient();
          handle.check();
        });
    return work.apply(handle).whenComplete((result, failure) -> ticket.releaseSlot());
  }

  private void watchClient() {
    if (client.isClosed()) {
      handle.cancel(CLIENT_LEFT);
    }
  }

  /** Returns false, and cancels the query, if the client does not take the bytes. */
  private boolean send(Format format, byte[] bytes) {
    if (!response.isCommitted()) {
      response.setContentType(format.mediaType());
      handle.cost().ifPresent(cost -> WarningHeaders.write(response, cost.warnings()));
    }
    try {
      response.getOutputStream().write(bytes);
      response.flushBuffer();
      return true;
    } catch (IOException e) {
      handle.cancel(CLIENT_LEFT);
      return false;
    }
  }
}
