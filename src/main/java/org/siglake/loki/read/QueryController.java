package org.siglake.loki.read;

import static java.util.Comparator.comparing;
import static org.siglake.loki.read.LokiReads.API;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.logql.metric.Metric;
import org.siglake.logql.metric.Sample;
import org.siglake.logql.metric.Steps;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.Expression;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.scan.LogStore;
import org.siglake.logql.syntax.LogQl;
import org.siglake.security.Identity;

/** The routes that run LogQL. */
@ServedOn(Port.QUERY)
@Tag(name = "Loki")
record QueryController(LokiReads reads) {
  private static final int DEFAULT_LINES = 100;

  @LokiRoute(API + "/query")
  @Operation(summary = "Evaluate a LogQL metric at one time")
  void query(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) -> {
          if (!(LogQl.parse(request.query()) instanceof Metric metric)) {
            throw SiglakeException.invalid(
                "A query for lines needs a start and an end: ask query_range.");
          }
          long time = request.time("time");
          if (metric instanceof Metric.Scalar number) {
            return Answers.success(
                Answers.result("scalar", Answers.point(time, number.value())), List.of());
          }
          Matrix matrix = new Matrix(metric, Steps.at(time), store, request.isFromDrilldown());
          List<Sample> samples = new ArrayList<>(matrix.firstStep());
          if (!metric.isSorted()) {
            samples.sort(comparing(Sample::labels, Sample.BY_LABELS));
          }
          return Answers.success(Answers.vector(samples, time), warnings(store, matrix));
        });
  }

  @LokiRoute(API + "/query_range")
  @Operation(summary = "Get the lines of a LogQL query, or evaluate its metric at each step")
  void queryRange(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) -> {
          Expression query = LogQl.parse(request.query());
          if (query instanceof Metric metric) {
            Matrix matrix = new Matrix(metric, request.steps(), store, request.isFromDrilldown());
            return Answers.success(
                Answers.result("matrix", matrix.toAnswer()), warnings(store, matrix));
          }
          request.refuse("interval");
          List<Entry> entries =
              store.entries(
                  (LogSelection) query,
                  request.limitedPeriod(),
                  request.hasOther("direction", "backward", "forward"),
                  request.count("limit", DEFAULT_LINES, LokiRequest.MAX_LINES));
          return Answers.success(
              Answers.lines(entries, request.categorizesLabels()), store.warnings());
        });
  }

  private static List<String> warnings(LogStore store, Matrix matrix) {
    return Stream.concat(matrix.warnings().stream(), store.warnings().stream()).toList();
  }
}
