package org.siglake.logql.scan;

import com.google.common.collect.SortedSetMultimap;
import com.google.common.collect.TreeMultimap;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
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
   * The names of the labels of streams. They may be of rows that share a file with the period's.
   */
  public SortedSet<String> labelNames(Period period) {
    SortedSet<String> names = new TreeSet<>();
    for (TableLabels table : tables(period)) {
      if (table.hasUnlistedStreamLabels() && table.isPushed()) {
        streamsOf(
            TablePlan.of(table, new LogSelection(List.of(), List.of()), Demand.NOTHING),
            period,
            null,
            false,
            (labels, lines, bytes) -> names.addAll(labels.keySet()));
      }
      names.addAll(table.streamLabels());
    }
    return names;
  }

  /**
   * The bytes of each stream that a selector matches, or its lines.
   *
   * @param names the labels that tell streams apart, or null for all
   */
  public Map<SortedMap<String, String>, Long> streams(
      List<LabelMatcher> selector,
      Period period,
      @Nullable Collection<String> names,
      boolean bytes) {
    Map<SortedMap<String, String>, Long> streams = new HashMap<>();
    StreamTally tally =
        (labels, lines, size) -> {
          heap.take(streams.containsKey(labels) ? 0 : HeapAllowance.sizeOf(labels));
          streams.merge(labels, bytes ? size : lines, Long::sum);
        };
    read(
        new LogSelection(selector, List.of()),
        period,
        Demand.NOTHING,
        plan -> streamsOf(plan, period, names, bytes, tally));
    return streams;
  }

  /** The values of some labels, or of all for null, in the streams that a selector matches. */
  public SortedSetMultimap<String, String> labelValues(
      List<LabelMatcher> selector, Period period, @Nullable Collection<String> names) {
    SortedSetMultimap<String, String> values = TreeMultimap.create();
    streams(selector, period, names, false).keySet().forEach(stream -> stream.forEach(values::put));
    return values;
  }

  /** For each table, a SELECT of the rows that a selector matches, with no column yet. */
  public Map<LogTable, Supplier<SelectBuilder>> rows(List<LabelMatcher> selector, Period period) {
    Map<LogTable, Supplier<SelectBuilder>> rows = new LinkedHashMap<>();
    read(
        new LogSelection(selector, List.of()),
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

  private interface StreamTally {
    void add(SortedMap<String, String> labels, long lines, long bytes);
  }

  private void streamsOf(
      TablePlan plan,
      Period period,
      @Nullable Collection<String> names,
      boolean withBytes,
      StreamTally visitor) {
    TableLabels table = plan.labels();
    Projection projection =
        names == null && table.hasUnlistedStreamLabels()
            ? Projection.of(table, Demand.LABELS)
            : Projection.ofStream(table, names == null ? table.streamLabels() : names);
    new TableReader(call, plan, projection)
        .tally(
            period,
            Buckets.ONE,
            withBytes,
            (entry, lines, bytes) -> {
              SortedMap<String, String> labels = entry.labels(Entry.Category.STREAM);
              labels.keySet().removeIf(name -> names != null && !names.contains(name));
              visitor.add(labels, lines, bytes);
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
