package org.siglake.loki.read;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.scan.LogTail;
import org.siglake.mapping.EventTime;
import org.siglake.query.QueryService;
import org.siglake.security.Identity;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.PingMessage;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import tools.jackson.databind.json.JsonMapper;

/** Sends one reader the lines that arrive, until it leaves. Each poll is admitted as a query. */
record LiveTail(
    QueryService service, Clock clock, Supplier<Identity> caller, String query, LogTail lines) {
  private static final Logger LOG = LoggerFactory.getLogger(LiveTail.class);
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final int LINES_PER_MESSAGE = 100;

  /** The protocol allows 123 bytes. */
  private static final int CHARS_OF_A_REASON = 120;

  void run(WebSocketSession session, List<Entry> recent) {
    try (session) {
      send(session, new LogTail.Arrivals(recent, 0, false));
      try {
        follow(session);
      } catch (SiglakeException failure) {
        String reason =
            Ascii.truncate(
                CharMatcher.ascii().retainFrom(failure.getMessage()), CHARS_OF_A_REASON, "...");
        session.close(
            (failure.code().httpStatus() < 500
                    ? CloseStatus.POLICY_VIOLATION
                    : CloseStatus.SERVER_ERROR)
                .withReason(reason));
      }
    } catch (IOException | IllegalStateException e) {
      LOG.debug("The reader of a live tail has left", e);
    }
  }

  private void follow(WebSocketSession session) throws IOException {
    while (session.isOpen() && !Thread.currentThread().isInterrupted()) {
      LogTail.Arrivals arrivals = poll(session);
      send(session, arrivals);
      if (!arrivals.more()) {
        session.sendMessage(new PingMessage());
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
  }

  private LogTail.Arrivals poll(WebSocketSession session) {
    List<LogTail.Arrivals> answer = new ArrayList<>();
    try {
      service.serve(
          caller.get(),
          LiveTailController.TAIL,
          () -> !session.isOpen(),
          call -> {
            call.describe("query=" + query);
            answer.add(lines.next(call));
          });
      return answer.get(0);
    } catch (SiglakeException failure) {
      if (failure.isTransient() || failure.code() == ErrorCode.TOO_MANY_REQUESTS) {
        return new LogTail.Arrivals(List.of(), 0, false);
      }
      throw failure;
    }
  }

  private void send(WebSocketSession session, LogTail.Arrivals arrivals) throws IOException {
    if (arrivals.skipped() > 0) {
      String now = Long.toString(EventTime.toNanos(clock.instant()));
      Map<String, Object> gap =
          Map.of(
              "timestamp",
              now,
              "labels",
              Map.of("skipped_rows", Long.toString(arrivals.skipped())));
      send(session, ImmutableMap.of("streams", List.of(), "dropped_entries", List.of(gap)));
    }
    for (List<Entry> some : Lists.partition(arrivals.entries(), LINES_PER_MESSAGE)) {
      send(session, Map.of("streams", Answers.streams(some, false)));
    }
  }

  private void send(WebSocketSession session, Map<String, ?> message) throws IOException {
    session.sendMessage(new TextMessage(JsonMapper.shared().writeValueAsString(message)));
  }
}
