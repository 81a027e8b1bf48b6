package org.siglake.query;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.audit.AuditRecord;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.Access;
import org.siglake.mapping.TimeRange;
import org.siglake.query.admission.Arrival;
import org.siglake.query.admission.Arrival.Question;
import org.siglake.query.admission.Ending;
import org.siglake.query.admission.Polling;
import org.siglake.query.admission.QueryQueue;
import org.siglake.query.format.Format;
import org.siglake.query.format.ResultWriter;
import org.siglake.sql.Cost;
import org.siglake.sql.Explanation;
import org.siglake.sql.FieldList;
import org.siglake.sql.FieldQueries;
import org.siglake.sql.FieldScope;
import org.siglake.sql.Query;
import org.siglake.sql.QueryEngine;
import org.siglake.sql.QueryHandle;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink;
import org.siglake.sql.SourceTable;
import org.siglake.sql.TableOutline;
import org.siglake.sql.ValueList;

/**
 * One request's use of the {@link QueryService}. Its first query takes a place in the queue and
 * starts the deadline, which any later ones share. Each waits for a slot, and returns when it has
 * ended. For the request's own thread.
 */
public final class QueryCall {
  /** The error of a query whose answer nobody takes. */
  public static final String CALLER_LEFT = "The client went away, or stopped reading.";

  private final QueryEngine engine;
  private final FieldQueries fields;
  private final Arrival arrival;
  private final QueryQueue.Ticket ticket;
  private final BooleanSupplier callerHasLeft;
  private Duration timeout;
  private Question question = new Question("", null, SqlRequest.INTERACTIVE);

  /** Null until the request is admitted. */
  private @Nullable QueryHandle handle;

  /** Null once the request goes on as a job, which is audited when that ends. */
  private @Nullable Ending ending = Ending.succeeded(null, false);

  /** Takes a streamed result, in blocks of whole rows. */
  public interface BlockSink {
    /** Throws if the caller does not take the bytes. */
    void send(byte[] block) throws IOException;
  }

  QueryCall(
      QueryEngine engine,
      FieldQueries fields,
      Arrival arrival,
      QueryQueue.Ticket ticket,
      Duration timeout,
      BooleanSupplier callerHasLeft) {
    this.engine = engine;
    this.fields = fields;
    this.arrival = arrival;
    this.ticket = ticket;
    this.timeout = timeout;
    this.callerHasLeft = callerHasLeft;
  }

  /** Sets the text of the audit's row: what the caller sent, in the caller's own language. */
  public void describe(String text) {
    question = new Question(text, null, SqlRequest.INTERACTIVE);
  }

  /** As {@link #describe(String)}, with the parameters, the format and the priority. */
  public void describe(SqlRequest request, boolean wantsRows) {
    question = request.question(wantsRows);
  }

  /** Shortens the deadline, if no query has started it yet. */
  public void limitTime(Duration limit) {
    timeout = Comparators.min(timeout, limit);
  }

  /** Takes one more place in the queue, for a piece of a large request that waits on the heap. */
  public void takePlace() {
    ticket.takePlace();
  }

  /** The sink is called on another thread. If the query fails, it may have been given some rows. */
  public QueryOutcome run(Query query, ResultSink sink) {
    return await(running -> engine.run(query, running, sink), Ending::of);
  }

  public Cost estimate(Query query) {
    return await(running -> engine.estimate(query, running), cost -> Ending.succeeded(cost, false));
  }

  public Explanation explain(Query query) {
    return await(
        running -> engine.explain(query, running), plan -> Ending.succeeded(plan.cost(), false));
  }

  /** See {@link QueryEngine#checkSyntax}. */
  public void checkSyntax(String sql) {
    await(running -> engine.checkSyntax(sql, running), parsed -> Ending.succeeded(null, false));
  }

  /** See {@link QueryEngine#condition}. */
  public SqlNode condition(String text) {
    return await(
        running -> engine.condition(text, running), parsed -> Ending.succeeded(null, false));
  }

  public FieldList fields(FieldScope scope) {
    return await(
        running -> fields.list(scope, running), list -> Ending.succeeded(null, list.truncated()));
  }

  /** See {@link FieldQueries#tables}. */
  public List<TableOutline> tables() {
    return await(
        running -> fields.tables(access(), running), tables -> Ending.succeeded(null, false));
  }

  /** See {@link FieldQueries#outlines}. */
  public List<TableOutline> outlines(String index, TimeRange times) {
    return await(
        running -> fields.outlines(access(), index, times, running),
        outlines -> Ending.succeeded(null, false));
  }

  /** Runs a statement that an adapter has made, for the caller's tenant. It has its own limit. */
  public QueryOutcome run(Query.Statement statement, ResultSink sink) {
    return run(query(statement, Query.Limits.NONE), sink);
  }

  /** The caller's query of a statement, for a whole answer from the embedded engine. */
  public Query query(Query.Statement statement, long maxRows) {
    return new Query(
        access(), statement, false, Query.Limits.ofRows(maxRows), Query.Engine.EMBEDDED);
  }

  /** For work between queries: throws if the request's time is up, or its caller has left. */
  public void checkpoint() {
    watchCaller();
    admit().check();
  }

  /** See {@link FieldQueries#values}. */
  public ValueList values(FieldScope scope, String field, String search) {
    return await(
        running -> fields.values(scope, field, search, running),
        list -> Ending.succeeded(null, list.truncated()));
  }

  /**
   * Sends a result from this thread as it is computed. A failure before the first block is full
   * sends nothing, and a later one sends the format's {@linkplain Format#brokenEnd broken end}.
   */
  public QueryOutcome stream(Query query, Format format, BlockSink sink) {
    BlockPipe pipe = new BlockPipe(admit());
    ResultWriter writer = format.writer(pipe);
    CompletableFuture<QueryOutcome> run =
        start(running -> engine.run(query, running, writer))
            .whenComplete((outcome, failure) -> pipe.end());
    boolean connected = true;
    Optional<byte[]> block = pipe.next(this::watchCaller);
    boolean begun = block.isPresent();
    while (block.isPresent()) {
      connected = connected && send(sink, block.get());
      block = pipe.next(this::watchCaller);
    }
    try {
      QueryOutcome outcome = Polling.result(run, () -> {});
      writer.finish(outcome);
      if (!connected || !send(sink, pipe.rest())) {
        throw ErrorCode.CANCELLED.error(CALLER_LEFT);
      }
      ending = Ending.of(outcome);
      return outcome;
    } catch (SiglakeException failure) {
      if (connected && begun) {
        send(sink, format.brokenEnd(failure));
      }
      throw failure;
    }
  }

  /** Those of the latest query so far, for an answer that must give them before its rows. */
  public List<String> warnings() {
    return admit().cost().map(Cost::warnings).orElse(List.of());
  }

  public Access access() {
    return arrival.caller().access();
  }

  /** The tables that its queries have read so far. */
  public List<SourceTable> sources() {
    return handle == null ? List.of() : handle.sources();
  }

  public Instant arrived() {
    return arrival.time();
  }

  public Arrival arrival() {
    return arrival;
  }

  public void continueAsJob() {
    ending = null;
  }

  void fail(SiglakeException failure) {
    ending =
        handle == null ? Ending.refused(failure) : Ending.of(failure, handle.cost().orElse(null));
  }

  Optional<AuditRecord> toAudit(Instant now) {
    return Optional.ofNullable(ending).map(known -> arrival.toAudit(question, known, now));
  }

  private QueryHandle admit() {
    if (handle == null) {
      ticket.takePlace();
      handle = new QueryHandle(timeout);
    }
    return handle;
  }

  private <T> T await(
      Function<QueryHandle, CompletableFuture<T>> work, Function<T, Ending> summary) {
    T result = Polling.result(start(work), this::watchCaller);
    ending = summary.apply(result);
    return result;
  }

  private <T> CompletableFuture<T> start(Function<QueryHandle, CompletableFuture<T>> work) {
    QueryHandle running = admit();
    ticket.awaitSlot(
        () -> {
          if (running.isOverdue()) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                "The query's time ran out while it waited behind others (--max-running-queries). Try again shortly.");
          }
          watchCaller();
          running.check();
        });
    return work.apply(running).whenComplete((result, failure) -> ticket.releaseSlot());
  }

  private void watchCaller() {
    if (callerHasLeft.getAsBoolean()) {
      admit().cancel(CALLER_LEFT);
    }
  }

  /** Returns false, and cancels the query, if the caller does not take the bytes. */
  private boolean send(BlockSink sink, byte[] block) {
    try {
      sink.send(block);
      return true;
    } catch (IOException e) {
      admit().cancel(CALLER_LEFT);
      return false;
    }
  }
}
