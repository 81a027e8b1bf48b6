package org.siglake.loki.read;

import static org.siglake.loki.read.LokiReads.API;

import com.google.common.base.Splitter;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.logql.metric.Sample;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.scan.LogStore;
import org.siglake.logql.syntax.LogQl;
import org.siglake.security.Identity;
import org.springframework.web.bind.annotation.PathVariable;

/** The routes that tell which streams there are, and how large. */
@ServedOn(Port.QUERY)
@Tag(name = "Loki")
record LabelController(LokiReads reads) {
  private static final int DEFAULT_VOLUMES = 100;

  @LokiRoute({API + "/labels", API + "/label"})
  @Operation(summary = "List the labels of streams")
  void labels(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) -> {
          List<LabelMatcher> selector = request.selector();
          Set<String> names =
              selector.isEmpty()
                  ? store.labelNames(request.period())
                  : store.labelValues(selector, request.period(), LogStore.ALL_LABELS).keySet();
          return Answers.success(names, store.warnings());
        });
  }

  @LokiRoute(API + "/label/{name}/values")
  @Operation(summary = "List the values of a label of streams")
  void labelValues(
      Identity caller,
      @PathVariable String name,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) ->
            Answers.success(
                store.labelValues(request.selector(), request.period(), List.of(name)).get(name),
                store.warnings()));
  }

  @LokiRoute(API + "/series")
  @Operation(summary = "List the streams that any of some selectors matches")
  void series(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) -> {
          List<String> selectors =
              Stream.of("match[]", "match").flatMap(name -> request.all(name).stream()).toList();
          Set<SortedMap<String, String>> streams = new TreeSet<>(Sample.BY_LABELS);
          for (String selector : selectors.isEmpty() ? List.of("{}") : selectors) {
            streams.addAll(
                store.streams(
                    LogQl.parseMatchers(selector), request.period(), LogStore.ALL_LABELS));
          }
          return Answers.success(streams, store.warnings());
        });
  }

  @LokiRoute(API + "/index/stats")
  @Operation(summary = "Count the lines of a selector, and estimate its streams and bytes")
  void stats(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(caller, http, response, (request, store, call) -> volumes(request, store).stats());
  }

  @LokiRoute(API + "/index/volume")
  @Operation(summary = "Sum the bytes of lines, by the labels of a selector")
  void volume(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) -> {
          int limit = request.count("limit", DEFAULT_VOLUMES, Integer.MAX_VALUE);
          List<String> targets =
              Splitter.on(',')
                  .trimResults()
                  .omitEmptyStrings()
                  .splitToList(request.text("targetLabels").orElse(""));
          Volumes volumes = volumes(request, store);
          List<Sample> all =
              request.hasOther("aggregateBy", "series", "labels")
                  ? volumes.byLabel(targets)
                  : volumes.bySeries(targets);
          List<Sample> largest = all.stream().limit(limit).toList();
          return Answers.success(Answers.vector(largest, request.period().to()), store.warnings());
        });
  }

  private static Volumes volumes(LokiRequest request, LogStore store) {
    return new Volumes(store, LogQl.parseMatchers(request.query()), request.period());
  }
}
