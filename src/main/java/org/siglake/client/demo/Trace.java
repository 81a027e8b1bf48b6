package org.siglake.client.demo;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.siglake.client.demo.Telemetry.Level;

/** Records one request as it goes from call to call, on a clock of its own. Not thread-safe. */
final class Trace {
  private record Call(Pod pod, Span.Builder span) {}

  private final Telemetry telemetry;
  private final Random random;
  private final ByteString id;
  private final Instant start;
  private final Deque<Call> calls = new ArrayDeque<>();
  private Instant now;

  Trace(Telemetry telemetry, Random random, Instant start) {
    this.telemetry = telemetry;
    this.random = random;
    this.id = randomId(random, 16);
    this.start = start;
    this.now = start;
  }

  long elapsedMillis() {
    return Duration.between(start, now).toMillis();
  }

  /** Starts a span of a service that has been called. */
  void enter(Pod pod, String name) {
    open(pod, name, Span.SpanKind.SPAN_KIND_SERVER);
    work(1);
  }

  /** Starts a span in which the current service waits for something that sends no traces. */
  void call(String name) {
    open(calls.element().pod(), name, Span.SpanKind.SPAN_KIND_CLIENT);
  }

  /** A whole such span. */
  void call(String name, double usualMillis, KeyValue... attributes) {
    call(name);
    work(usualMillis);
    leave(attributes);
  }

  /** Lets time pass, with the long tail that latencies have. */
  void work(double usualMillis) {
    pass(Duration.ofNanos((long) (usualMillis * 1e6 * Math.exp(random.nextGaussian() * 0.4))));
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  void log(Level level, String message, KeyValue... attributes) {
    Call call = calls.element();
    telemetry
        .log(call.pod(), now, level, message)
        .setTraceId(id)
        .setSpanId(call.span().getSpanId())
        .addAllAttributes(List.of(attributes));
  }

  void leave(KeyValue... attributes) {
    work(0.2);
    calls
        .pop()
        .span()
        .setEndTimeUnixNano(Telemetry.nanos(now))
        .addAllAttributes(List.of(attributes));
    work(0.3);
  }

  /** Ends the current span with an error. */
  void fail(String reason) {
    Span.Builder span = calls.element().span();
    span.getStatusBuilder().setCode(Status.StatusCode.STATUS_CODE_ERROR).setMessage(reason);
    span.addEventsBuilder()
        .setName("exception")
        .setTimeUnixNano(Telemetry.nanos(now))
        .addAttributes(Telemetry.attribute("exception.message", reason));
    leave();
  }

  private void open(Pod pod, String name, Span.SpanKind kind) {
    Span.Builder span =
        telemetry
            .span(pod)
            .setTraceId(id)
            .setSpanId(randomId(random, 8))
            .setParentSpanId(
                calls.isEmpty() ? ByteString.EMPTY : calls.element().span().getSpanId())
            .setName(name)
            .setKind(kind)
            .setStartTimeUnixNano(Telemetry.nanos(now));
    calls.push(new Call(pod, span));
  }

  private static ByteString randomId(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }
}
