package org.siglake.sql.optimizer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.AttributeReading;
import org.siglake.sql.plan.scan.FileRead;
import org.siglake.sql.plan.scan.MetadataCounts;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.tree.Trees;

/** Finds what one reference to a table can leave unread. Not thread-safe. */
final class TableScanOptimizer {
  // The engine decodes numbers far faster than Siglake can hand rows over, but not text.
  private static final int SPARSE_AMONG_TEXTS = 3;
  private static final int SPARSE_AMONG_NUMBERS = 12;

  private static final int FIRST_PROBE_ROWS = 8192;
  private static final int PROBE_GROWTH = 8;

  private final QueryPlan plan;
  private final TableReference reference;
  private final String alias;
  private final RelationScan whole;
  private final TimeConstants times;
  private final Runnable checkpoint;
  private final List<CandidateFile> files = new ArrayList<>();
  private final Map<IndexId, Condition> conditions = new HashMap<>();
  private int sparseOneIn = SPARSE_AMONG_NUMBERS;
  private boolean settled = true;
  private Set<String> attributes = Set.of();
  private List<AttributeReading> readings = List.of();
  private TimeRange range = TimeRange.ALL;
  private boolean plain;
  private @Nullable TopN top;
  private @Nullable CountedAnswer counted;

  TableScanOptimizer(QueryPlan plan, TableReference reference, Runnable checkpoint) {
    this.plan = plan;
    this.reference = reference;
    this.alias = reference.alias().orElseThrow();
    RelationScan pruned = plan.scan(reference.table()).orElseThrow();
    this.whole =
        new RelationScan(
            pruned.relation(), pruned.tables().stream().map(ScanPlan::withIndexedBuffer).toList());
    this.times = plan.times();
    this.checkpoint = checkpoint;
    for (ScanPlan table : whole.tables()) {
      table.reads().forEach(read -> files.add(new CandidateFile(table.view(), read)));
    }
  }

  /**
   * Puts the shorter scan into the plan.
   *
   * @param number one that no other reference in the query has
   * @param cap the most rows that anybody will take of the SELECT
   */
  void apply(int number, long cap) {
    SqlSelect select = reference.select();
    boolean grouped = plan.isAggregate(select);
    if (grouped) {
      SeldomBranches.remove(reference, whole, files, times);
    }
    AttributeCalls calls = new AttributeCalls(select, alias, grouped, number);
    Optional<CountingQuery> counting =
        reference.isAlone() && (grouped || select.isDistinct()) && calls.areReplaceable()
            ? CountingQuery.of(reference, whole.relation(), times)
            : Optional.empty();
    if (counting.isPresent()) {
      translate(counting.get().rowConditions(), counting.get().keyConditions());
    }
    if (counting.isPresent() && settled) {
      count(counting.get(), calls);
      return;
    }
    translate(reference.conditions(), List.of());
    plain = reference.isAlone() && !grouped && !select.isDistinct();
    if (plain) {
      top = TopN.of(reference, whole.relation(), cap).orElse(null);
    }
    range = top == null ? narrowAll() : narrowToTop(top);
    if (!grouped) {
      // Only now, so that a query for the newest rows does not look into every file.
      SeldomBranches.remove(reference, whole, files, times);
    }
    replaceCalls(calls, this::isNumberEverywhere, List.of());
    plan.replace(reference, scanWithin(range));
  }

  /**
   * Where accelerators cannot settle a filter, has the engine try it on ever more of the top rows.
   */
  void tryOut(Predicate<TopNProbe> engine) {
    SqlNode where = reference.select().getWhere();
    if (top == null || !top.byTime() || where == null || Trees.contains(where, Trees::isUnsteady)) {
      return;
    }
    long all =
        plan.scan(reference.table()).orElseThrow().tables().stream()
            .mapToLong(ScanPlan::fileRows)
            .sum();
    for (long rows = Math.max(FIRST_PROBE_ROWS, 2 * top.wanted());
        rows * PROBE_GROWTH < all;
        rows *= PROBE_GROWTH) {
      TopN.Reach reach = top.new Reach(rows);
      for (CandidateFile file : files) {
        if (file.bounds().overlaps(reach.range())) {
          reach.add(file, file.matches().possible());
        }
      }
      if (reach.range().equals(TimeRange.ALL)) {
        return;
      }
      RelationScan scan = scanWithin(reach.range());
      if (engine.test(new TopNProbe(scan, alias, filterWithin(reach.range(), top), top.wanted()))) {
        plan.replace(reference, scan);
        return;
      }
    }
  }

  /** The rows of the SELECT, if metadata has them all as they are wanted. */
  Optional<List<List<@Nullable Object>>> knownRows() {
    RelationScan scan = plan.scan(reference.table()).orElseThrow();
    return counted != null && scan.readsNothing()
        ? Optional.of(counted.rows(requireNonNull(scan.summary()).entries()))
        : Optional.empty();
  }

  /** The rows of the SELECT, if it only has to fetch them. */
  Optional<ChosenRows> chosenRows() {
    // Only the engine can refuse what accelerators do not understand, such as a bad expression.
    if (!plain || !settled) {
      return Optional.empty();
    }
    List<CandidateFile> all = new ArrayList<>(files);
    for (ScanPlan table : plan.scan(reference.table()).orElseThrow().tables()) {
      if (table.buffer().maxRowCount() > CandidateFile.FEW_ROWS) {
        return Optional.empty();
      }
      table.bufferReads().forEach(read -> all.add(new CandidateFile(table.view(), read)));
    }
    all.subList(files.size(), all.size()).forEach(this::narrow);
    return ChosenRows.of(reference, whole.relation(), top, all, range);
  }

  private void translate(List<SqlNode> toSettle, List<SqlNode> checkedLater) {
    for (ScanPlan table : whole.tables()) {
      ConditionTranslator translator =
          new ConditionTranslator(alias, whole.relation(), table.view(), times);
      List<Condition> parts = new ArrayList<>();
      toSettle.forEach(sql -> parts.add(translator.is(true, sql)));
      settled &= translator.isSettled();
      sparseOneIn = translator.searchesText() ? SPARSE_AMONG_TEXTS : sparseOneIn;
      checkedLater.forEach(sql -> parts.add(translator.is(true, sql).checkedLater()));
      conditions.put(table.view().id(), Condition.all(parts));
    }
  }

  private void narrow(CandidateFile file) {
    checkpoint.run();
    file.narrow(requireNonNull(conditions.get(file.table().id())));
  }

  private TimeRange narrowAll() {
    files.forEach(this::narrow);
    return TimeRange.ALL;
  }

  private TimeRange narrowToTop(TopN wanted) {
    TimeRange range = wanted.byTime() ? narrowToTimes(wanted) : TimeRange.ALL;
    Consumer<CandidateFile> narrow = wanted.byTime() ? file -> checkpoint.run() : this::narrow;
    if (wanted.wanted() <= TopNPruner.MAX_ROWS) {
      TopNPruner.apply(wanted.keys(), (int) wanted.wanted(), files, narrow);
    } else {
      files.forEach(narrow);
    }
    return range;
  }

  private TimeRange narrowToTimes(TopN wanted) {
    files.sort(wanted.order());
    TopN.Reach reach = wanted.new Reach(wanted.wanted());
    for (CandidateFile file : files) {
      if (file.bounds().overlaps(reach.range())) {
        narrow(file);
        reach.add(file, file.matches().certain());
      }
    }
    files.removeIf(file -> !file.bounds().overlaps(reach.range()));
    return reach.range();
  }

  private void count(CountingQuery query, AttributeCalls calls) {
    // A count must not vouch for rows whose file is gone.
    whole.tables().forEach(table -> table.view().storage().requirePresent(table.files()));
    MetadataAggregator aggregator = new MetadataAggregator(query);
    Map<CandidateFile, Optional<FileRead>> reads = new HashMap<>();
    for (CandidateFile file : files) {
      narrow(file);
      List<MetadataAggregator.Run> runs = aggregator.runs(file);
      RoaringBitmap rest = file.matches().possible().clone();
      runs.forEach(run -> rest.remove((long) run.firstRow(), run.endRow()));
      Optional<FileRead> read = file.read(rest, sparseOneIn);
      reads.put(file, read);
      // What the engine reads besides the rest, it also counts.
      runs.stream()
          .filter(run -> read.isEmpty() || !read.get().sweeps(run.firstRow()))
          .forEach(aggregator::add);
    }
    SqlNodeList filter =
        new SqlNodeList(Trees.conjuncts(reference.select().getWhere()), SqlParserPos.ZERO);
    counted = CountedAnswer.of(query, reference, whole.relation()).orElse(null);
    query.rewrite();
    // Counted rows have their key as text.
    replaceCalls(calls, (attribute, form) -> false, List.of(filter));
    MetadataCounts summary =
        new MetadataCounts(
            query.key().orElse(null),
            aggregator.entries(),
            alias,
            filter.isEmpty() ? null : Trees.and(filter));
    plan.replace(reference, scan(file -> requireNonNull(reads.get(file)), TimeRange.ALL, summary));
  }

  private void replaceCalls(
      AttributeCalls calls,
      BiPredicate<String, AttributeReading.Form> isNumberEverywhere,
      List<SqlNode> alsoIn) {
    if (calls.areReplaceable()) {
      attributes = new TreeSet<>(Sets.filter(calls.attributes(), this::hasStandIn));
      readings = calls.replace(new AttributeCalls.Wanted(attributes, isNumberEverywhere), alsoIn);
    }
  }

  private boolean hasStandIn(String attribute) {
    return files.stream()
        .anyMatch(
            file -> !file.matches().possible().isEmpty() && file.standIn(attribute).isPresent());
  }

  private boolean isNumberEverywhere(String attribute, AttributeReading.Form form) {
    boolean integers = form == AttributeReading.Form.BIGINT;
    return whole.tables().stream().allMatch(table -> table.buffer().maxRowCount() == 0)
        && files.stream().allMatch(file -> file.hasOnlyNumbers(attribute, integers));
  }

  private RelationScan scanWithin(TimeRange range) {
    Condition within = Condition.within(range);
    return scan(
        file -> file.read(within.test(file, file.matches().possible()).possible(), sparseOneIn),
        range,
        null);
  }

  private RelationScan scan(
      Function<CandidateFile, Optional<FileRead>> reader,
      TimeRange range,
      @Nullable MetadataCounts summary) {
    ListMultimap<IndexId, FileRead> reads = ArrayListMultimap.create();
    for (CandidateFile file : files) {
      Optional<FileRead> read = reader.apply(file);
      if (read.isPresent()) {
        reads.put(
            file.table().id(),
            read.get()
                .with(attributes.stream().flatMap(name -> file.standIn(name).stream()).toList()));
      }
    }
    List<ScanPlan> tables =
        whole.tables().stream()
            .map(table -> table.with(reads.get(table.view().id()), range))
            .toList();
    return new RelationScan(whole.relation(), tables, readings, summary);
  }

  private SqlNode filterWithin(TimeRange range, TopN wanted) {
    SqlParserPos position = SqlParserPos.ZERO;
    long edge = wanted.newest() ? range.minMicros() : range.maxMicros();
    SqlNode time =
        new SqlIdentifier(List.of(alias, whole.relation().timeColumn().orElseThrow()), position);
    SqlNode bound = Trees.call("to_timestamp_micros", Trees.number(edge, position));
    SqlOperator beyond =
        wanted.newest()
            ? SqlStdOperatorTable.GREATER_THAN_OR_EQUAL
            : SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
    return Trees.and(
        requireNonNull(reference.select().getWhere()), Trees.call(beyond, time, bound));
  }
}
