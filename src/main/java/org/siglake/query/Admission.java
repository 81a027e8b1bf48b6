package org.siglake.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.siglake.audit.AuditLog;
import org.siglake.audit.AuditRecord;
import org.siglake.audit.UnauditedQueries;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.Roles;
import org.siglake.query.Submission.Ending;
import org.siglake.sql.QueryHandle;
import org.siglake.sql.SqlSettings;
import org.siglake.tenancy.Identity;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Takes each query through the same steps: read it, queue it, answer it, audit it. Thread-safe. */
@Component
@Profile(Roles.QUERY)
final class Admission {
  /** JSON may spell one byte of the SQL with six. */
  private static final int MAX_ESCAPE_BYTES = 6;

  private static final int OTHER_KEYS_BYTES = 4096;

  /** A body waits on the heap, so each such piece of it takes a place in the queue. */
  private static final int PIECE_BYTES = 64 * 1024;

  private final QueryQueue queue;
  private final AuditLog audit;
  private final UnauditedQueries unaudited;
  private final Duration timeout;
  private final long maxSqlBytes;
  private final Clock clock;

  /** Answers a request that is valid and has a place. */
  interface Route {
    /** Returns nothing if the query goes on as a job, which is audited when that ends. */
    Optional<Ending> answer(Submission submission, Exchange exchange) throws IOException;
  }

  Admission(
      QueryQueue queue,
      AuditLog audit,
      UnauditedQueries unaudited,
      QuerySettings settings,
      SqlSettings sql,
      Clock clock) {
    this.queue = queue;
    this.audit = audit;
    this.unaudited = unaudited;
    this.timeout = settings.timeout();
    this.maxSqlBytes = sql.maxSqlSize().toBytes();
    this.clock = clock;
  }

  void serve(
      Identity caller,
      String endpoint,
      HttpServletRequest request,
      HttpServletResponse response,
      Route route) {
    try (UnauditedQueries.Request unused = unaudited.begin(caller.tenant());
        QueryQueue.Ticket ticket = queue.ticket(caller.tenant())) {
      answer(admit(caller, endpoint, request, ticket), ticket, request, response, route);
    }
  }

  /**
   * As {@link #serve}, for a route whose question is in its query string.
   *
   * @param reader refuses the parameters by throwing
   */
  void serveParameters(
      Identity caller,
      String endpoint,
      HttpServletRequest request,
      HttpServletResponse response,
      Function<Map<String, String[]>, Route> reader) {
    try (UnauditedQueries.Request unused = unaudited.begin(caller.tenant());
        QueryQueue.Ticket ticket = queue.ticket(caller.tenant())) {
      Submission submission =
          new Submission(
              caller, endpoint, clock.instant(), SqlRequest.ofText(queryString(request)));
      Route route;
      try {
        route = reader.apply(request.getParameterMap());
        ticket.takePlace();
      } catch (RuntimeException e) {
        SiglakeException refusal = Failures.explain(e);
        record(submission, refused(refusal));
        throw refusal;
      }
      answer(submission, ticket, request, response, route);
    }
  }

  /** Decoded, so that a search of the audit finds what was typed. */
  private static String queryString(HttpServletRequest request) {
    String encoded = requireNonNullElse(request.getQueryString(), "");
    try {
      return URLDecoder.decode(encoded, UTF_8);
    } catch (IllegalArgumentException malformed) {
      return encoded;
    }
  }

  private void answer(
      Submission submission,
      QueryQueue.Ticket ticket,
      HttpServletRequest request,
      HttpServletResponse response,
      Route route) {
    QueryHandle handle = new QueryHandle(submission.request().timeoutWithin(timeout));
    ClientConnection client = ClientConnection.of(request);
    try {
      route
          .answer(submission, new Exchange(ticket, handle, client, response))
          .ifPresent(ending -> record(submission, ending));
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      SiglakeException failure = Failures.explain(e);
      record(submission, Ending.of(failure, handle.cost().orElse(null)));
      if (!response.isCommitted()) {
        response.reset();
        throw failure;
      }
      client.breakOff();
    }
  }

  private Submission admit(
      Identity caller, String endpoint, HttpServletRequest http, QueryQueue.Ticket ticket) {
    Instant arrived = clock.instant();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    SqlRequest request = null;
    try {
      read(http, body, ticket);
      request = SqlRequest.parse(body.toByteArray());
      request.validate();
      ticket.takePlace();
      return new Submission(caller, endpoint, arrived, request);
    } catch (SiglakeException refusal) {
      SqlRequest known = request == null ? SqlRequest.ofText(body.toString(UTF_8)) : request;
      record(new Submission(caller, endpoint, arrived, known), refused(refusal));
      throw refusal;
    }
  }

  private void read(HttpServletRequest http, ByteArrayOutputStream body, QueryQueue.Ticket ticket) {
    while (true) {
      byte[] piece;
      try {
        piece = http.getInputStream().readNBytes(PIECE_BYTES);
      } catch (IOException e) {
        throw new SiglakeException(ErrorCode.INVALID_INPUT, "The body did not arrive whole.", e);
      }
      body.writeBytes(piece);
      if (body.size() > maxSqlBytes * MAX_ESCAPE_BYTES + OTHER_KEYS_BYTES) {
        throw new SiglakeException(
            ErrorCode.TOO_LARGE,
            "The body is too large for SQL text within the limit of " + maxSqlBytes + " bytes.");
      }
      if (piece.length < PIECE_BYTES) {
        return;
      }
      ticket.takePlace();
    }
  }

  private static Ending refused(SiglakeException refusal) {
    return new Ending(AuditRecord.Status.REFUSED, null, false, refusal.getMessage());
  }

  private void record(Submission submission, Ending ending) {
    audit.add(submission.toAudit(ending, clock.instant()));
  }
}
