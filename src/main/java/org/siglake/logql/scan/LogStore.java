package org.siglake.logql.scan;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.SortedSetMultimap;
import com.google.common.collect.TreeMultimap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.siglake.logql.pipeline.Demand;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.pipeline.Stage;
import org.siglake.query.QueryCall;
import org.siglake.sql.LogTable;
import org.siglake.sql.Period;
import org.siglake.sql.tree.SelectBuilder;

/** A tenant's log tables as one set of streams, for one request. Not thread-safe. */
public final class LogStore {
  /** In place of the names of some labels. */
  public static final List<String> ALL_LABELS = List.of();

  private final QueryCall call;
  private final HeapAllowance heap;
  private final Set<String> warnings = new LinkedHashSet<>();

  public LogStore(QueryCall call, HeapAllowance heap) {
    this.call = call;
    this.heap = heap;
  }

  public HeapAllowance heap() {
    return heap;
  }

  /** What the caller should know, such as that some rows could not be read. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Throws if the request must stop. */
  public void checkpoint() {
    call.checkpoint();
  }

  /** The lines at one end of a period, from that end on. */
  public List<Entry> entries(
      LogSelection selection, Period period, boolean oldestFirst, int limit) {
    BestEntries best = new BestEntries(limit, oldestFirst, heap);
    read(
        selection,
        period,
        Demand.EVERYTHING,
        plan -> new LineSearch(call, selection, plan, best).offer(period));
    return best.toList();
  }

  /** Every line, in no order, with what is demanded of it. */
  public void each(LogSelection selection, Period period, Demand demand, Consumer<Entry> visitor) {
    read(selection, period, demand, plan -> new TableReader(call, plan).each(period, visitor));
  }

  /** Counts the lines. The period must begin and end with a bucket. */
  public void tally(
      LogSelection selection,
      Period period,
      Demand demand,
      Buckets buckets,
      boolean withBytes,
      Tally visitor) {
    boolean formatted = withBytes && selection.stages().stream().anyMatch(Stage::changesLine);
    read(
        selection,
        period,
        formatted ? demand.and(Demand.LINE) : demand,
        plan -> new TableReader(call, plan).tally(period, buckets, withBytes, visitor));
  }

  /**
   * The names of the labels of streams. Some may be of rows that share a file with the period's.
   */
  public SortedSet<String> labelNames(Period period) {
    SortedSet<String> names = new TreeSet<>();
    for (TableLabels table : tables(period)) {
      TablePlan plan = TablePlan.of(table, LogSelection.of(List.of()), Demand.NOTHING);
      Set<String> certain = table.certainStreamLabels();
      names.addAll(certain);
      // One at a time, as metadata counts by one column.
      List<List<String>> doubtful =
          table
              .possibleStreamLabels()
              .map(all -> Lists.partition(List.copyOf(Sets.difference(all, certain)), 1))
              .orElse(List.of(ALL_LABELS));
      doubtful.forEach(
          some ->
              streamsOf(
                  plan, period, some, false, (labels, bytes) -> names.addAll(labels.keySet())));
    }
    return names;
  }

  public long countLines(List<LabelMatcher> selector, Period period) {
    LongAdder count = new LongAdder();
    tally(
        LogSelection.of(selector),
        period,
        Demand.NOTHING,
        Buckets.ONE,
        false,
        (sample, lines, bytes) -> count.add(lines));
    return count.sum();
  }

  /** The streams that a selector matches, as far as some labels tell them apart. */
  public Set<SortedMap<String, String>> streams(
      List<LabelMatcher> selector, Period period, List<String> names) {
    return streams(selector, period, names, false).keySet();
  }

  /** As {@link #streams}, each with the bytes of its lines. */
  public Map<SortedMap<String, String>, Long> streamBytes(
      List<LabelMatcher> selector, Period period, List<String> names) {
    return streams(selector, period, names, true);
  }

  /** The values of some labels in the streams that a selector matches. */
  public SortedSetMultimap<String, String> labelValues(
      List<LabelMatcher> selector, Period period, List<String> names) {
    SortedSetMultimap<String, String> values = TreeMultimap.create();
    streams(selector, period, names).forEach(stream -> stream.forEach(values::put));
    return values;
  }

  /** For each table, a SELECT of the rows that a selector matches, with no column yet. */
  public Map<LogTable, Supplier<SelectBuilder>> rows(List<LabelMatcher> selector, Period period) {
    Map<LogTable, Supplier<SelectBuilder>> rows = new LinkedHashMap<>();
    read(
        LogSelection.of(selector),
        period,
        Demand.NOTHING,
        plan -> rows.put(plan.table(), () -> plan.restrict(plan.table().rows(period))));
    return rows;
  }

  private List<TableLabels> tables(Period period) {
    return period.isEmpty()
        ? List.of()
        : call.outlines("*", period.micros()).stream()
            .map(LogTable::new)
            .filter(table -> !table.holdsSpans())
            .map(TableLabels::new)
            .toList();
  }

  private Map<SortedMap<String, String>, Long> streams(
      List<LabelMatcher> selector, Period period, List<String> names, boolean withBytes) {
    Map<SortedMap<String, String>, Long> streams = new HashMap<>();
    ObjLongConsumer<SortedMap<String, String>> add =
        (labels, bytes) -> {
          heap.take(streams.containsKey(labels) ? 0 : HeapAllowance.sizeOf(labels));
          streams.merge(labels, bytes, Long::sum);
        };
    read(
        LogSelection.of(selector),
        period,
        Demand.NOTHING,
        plan -> streamsOf(plan, period, names, withBytes, add));
    return streams;
  }

  private void streamsOf(
      TablePlan plan,
      Period period,
      List<String> names,
      boolean withBytes,
      ObjLongConsumer<SortedMap<String, String>> visitor) {
    TableLabels table = plan.labels();
    Projection projection =
        (names.isEmpty() ? table.possibleStreamLabels() : Optional.of(names))
            .map(known -> Projection.ofStream(table, known))
            .orElseGet(() -> Projection.of(table, Demand.LABELS));
    new TableReader(call, plan, projection)
        .tally(
            period,
            Buckets.ONE,
            withBytes,
            (entry, lines, bytes) -> {
              SortedMap<String, String> labels = entry.labels(Entry.Category.STREAM);
              labels.keySet().removeIf(name -> !names.isEmpty() && !names.contains(name));
              visitor.accept(labels, bytes);
            });
  }

  private void read(
      LogSelection selection, Period period, Demand demand, Consumer<TablePlan> reader) {
    for (TableLabels table : tables(period)) {
      TablePlan plan = TablePlan.of(table, selection, demand);
      if (!plan.condition().equals(Condition.FALSE)) {
        reader.accept(plan);
        warnings.addAll(call.warnings());
      }
    }
  }
}
