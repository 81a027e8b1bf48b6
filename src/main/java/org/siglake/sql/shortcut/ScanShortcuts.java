package org.siglake.sql.shortcut;

import static java.util.Objects.requireNonNull;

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
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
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
import org.siglake.sql.plan.AttributeReading;
import org.siglake.sql.plan.FileRead;
import org.siglake.sql.plan.Mention;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.RelationScan;
import org.siglake.sql.plan.ScanPlan;
import org.siglake.sql.plan.Summary;
import org.siglake.sql.plan.TimeConstants;
import org.siglake.sql.syntax.Functions;
import org.siglake.sql.syntax.Trees;

/** Finds what one mention of a table can leave unread. Not thread-safe. */
final class ScanShortcuts {
  // The engine decodes numbers far faster than Siglake can hand rows over, but not text.
  private static final int SPARSE_AMONG_TEXTS = 3;
  private static final int SPARSE_AMONG_NUMBERS = 12;

  private static final int FIRST_TRIAL_ROWS = 8192;
  private static final int TRIAL_GROWTH = 8;

  private final QueryPlan plan;
  private final Mention mention;
  private final String alias;
  private final RelationScan whole;
  private final TimeConstants times;
  private final Runnable checkpoint;
  private final List<Candidate> files = new ArrayList<>();
  private final Map<IndexId, Condition> conditions = new HashMap<>();
  private int sparseOneIn = SPARSE_AMONG_NUMBERS;
  private boolean settled = true;
  private Set<String> attributes = Set.of();
  private List<AttributeReading> readings = List.of();
  private @Nullable TopRows top;
  private @Nullable CountedAnswer counted;

  ScanShortcuts(QueryPlan plan, Mention mention, Runnable checkpoint) {
    this.plan = plan;
    this.mention = mention;
    this.alias = mention.alias().orElseThrow();
    RelationScan pruned = plan.scan(mention.table()).orElseThrow();
    this.whole =
        new RelationScan(
            pruned.relation(), pruned.tables().stream().map(ScanPlan::withIndexedBuffer).toList());
    this.times = plan.times();
    this.checkpoint = checkpoint;
    for (ScanPlan table : whole.tables()) {
      table.reads().forEach(read -> files.add(new Candidate(table.view(), read)));
    }
  }

  /**
   * Puts the shorter scan into the plan.
   *
   * @param number one that no other mention in the query has
   * @param cap the most rows that anybody will take of the SELECT
   */
  void apply(int number, long cap) {
    SqlSelect select = mention.select();
    boolean grouped = plan.isAggregate(select);
    if (grouped) {
      SeldomBranches.remove(mention, whole, files, times);
    }
    AttributeCalls calls = new AttributeCalls(select, alias, grouped, number);
    Optional<CountingQuery> counting =
        mention.isAlone() && (grouped || select.isDistinct()) && calls.areReplaceable()
            ? CountingQuery.of(mention, whole.relation(), times)
            : Optional.empty();
    if (counting.isPresent()) {
      translate(counting.get().rowConditions(), counting.get().keyConditions());
    }
    if (counting.isPresent() && settled) {
      count(counting.get(), calls);
      return;
    }
    translate(mention.conditions(), List.of());
    if (mention.isAlone() && !grouped && !select.isDistinct()) {
      top = TopRows.of(mention, whole.relation(), cap).orElse(null);
    }
    TimeRange range = top == null ? narrowAll() : narrowToTop(top);
    if (!grouped) {
      // Only now, so that a query for the newest rows does not look into every file.
      SeldomBranches.remove(mention, whole, files, times);
    }
    replaceCalls(calls, this::isNumberEverywhere, List.of());
    plan.replace(mention, scanWithin(range));
  }

  /**
   * Where accelerators cannot settle a filter, has the engine try it on ever more of the top rows.
   */
  void tryOut(Predicate<Trial> engine) {
    SqlNode where = mention.select().getWhere();
    if (top == null || !top.byTime() || where == null || Trees.contains(where, Trees::isUnsteady)) {
      return;
    }
    long all =
        plan.scan(mention.table()).orElseThrow().tables().stream()
            .mapToLong(ScanPlan::fileRows)
            .sum();
    for (long rows = Math.max(FIRST_TRIAL_ROWS, 2 * top.wanted());
        rows * TRIAL_GROWTH < all;
        rows *= TRIAL_GROWTH) {
      TopRows.Reach reach = top.new Reach(rows);
      for (Candidate file : files) {
        if (file.bounds().overlaps(reach.range())) {
          reach.add(file, file.matches().possible());
        }
      }
      if (reach.range().equals(TimeRange.ALL)) {
        return;
      }
      RelationScan scan = scanWithin(reach.range());
      if (engine.test(new Trial(scan, alias, filterWithin(reach.range(), top), top.wanted()))) {
        plan.replace(mention, scan);
        return;
      }
    }
  }

  /** The rows of the SELECT, if metadata has them all as they are wanted. */
  Optional<List<List<@Nullable Object>>> knownRows() {
    RelationScan scan = plan.scan(mention.table()).orElseThrow();
    return counted != null && scan.readsNothing()
        ? Optional.of(counted.rows(requireNonNull(scan.summary()).entries()))
        : Optional.empty();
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

  private void narrow(Candidate file) {
    checkpoint.run();
    file.narrow(requireNonNull(conditions.get(file.table().id())));
  }

  private TimeRange narrowAll() {
    files.forEach(this::narrow);
    return TimeRange.ALL;
  }

  private TimeRange narrowToTop(TopRows wanted) {
    TimeRange range = wanted.byTime() ? narrowToTimes(wanted) : TimeRange.ALL;
    Consumer<Candidate> narrow = wanted.byTime() ? file -> checkpoint.run() : this::narrow;
    if (wanted.wanted() <= TopCut.MAX_ROWS) {
      TopCut.apply(wanted.keys(), (int) wanted.wanted(), files, narrow);
    } else {
      files.forEach(narrow);
    }
    return range;
  }

  private TimeRange narrowToTimes(TopRows wanted) {
    files.sort(wanted.order());
    TopRows.Reach reach = wanted.new Reach(wanted.wanted());
    for (Candidate file : files) {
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
    Tally tally = new Tally(query);
    Map<Candidate, Optional<FileRead>> reads = new HashMap<>();
    for (Candidate file : files) {
      narrow(file);
      List<Tally.Run> runs = tally.runs(file);
      RoaringBitmap rest = file.matches().possible().clone();
      runs.forEach(run -> rest.remove((long) run.firstRow(), run.endRow()));
      Optional<FileRead> read = file.read(rest, sparseOneIn);
      reads.put(file, read);
      // What the engine reads besides the rest, it also counts.
      runs.stream()
          .filter(run -> read.isEmpty() || !read.get().sweeps(run.firstRow()))
          .forEach(tally::add);
    }
    SqlNodeList filter =
        new SqlNodeList(Trees.conjuncts(mention.select().getWhere()), SqlParserPos.ZERO);
    counted = CountedAnswer.of(query, mention, whole.relation()).orElse(null);
    query.rewrite();
    // Counted rows have their key as text.
    replaceCalls(calls, (attribute, form) -> false, List.of(filter));
    Summary summary =
        new Summary(
            query.key().orElse(null),
            tally.entries(),
            alias,
            filter.isEmpty() ? null : Trees.join(SqlStdOperatorTable.AND, filter));
    plan.replace(mention, scan(file -> requireNonNull(reads.get(file)), TimeRange.ALL, summary));
  }

  private void replaceCalls(
      AttributeCalls calls,
      BiPredicate<String, AttributeReading.Form> isNumberEverywhere,
      List<SqlNode> alsoIn) {
    if (calls.areReplaceable()) {
      attributes =
          calls.attributes().stream()
              .filter(
                  name ->
                      files.stream()
                          .anyMatch(
                              file ->
                                  !file.matches().possible().isEmpty()
                                      && file.standIn(name).isPresent()))
              .collect(Collectors.toCollection(TreeSet::new));
      readings = calls.replace(new AttributeCalls.Wanted(attributes, isNumberEverywhere), alsoIn);
    }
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
      Function<Candidate, Optional<FileRead>> reader, TimeRange range, @Nullable Summary summary) {
    Map<IndexId, List<FileRead>> reads = new HashMap<>();
    for (Candidate file : files) {
      reader
          .apply(file)
          .map(
              read ->
                  read.with(
                      attributes.stream().flatMap(name -> file.standIn(name).stream()).toList()))
          .ifPresent(
              read ->
                  reads.computeIfAbsent(file.table().id(), table -> new ArrayList<>()).add(read));
    }
    List<ScanPlan> tables =
        whole.tables().stream()
            .map(table -> table.with(reads.getOrDefault(table.view().id(), List.of()), range))
            .toList();
    return new RelationScan(whole.relation(), tables, readings, summary);
  }

  private SqlNode filterWithin(TimeRange range, TopRows wanted) {
    SqlParserPos position = SqlParserPos.ZERO;
    long edge = wanted.newest() ? range.minMicros() : range.maxMicros();
    SqlNode time =
        new SqlIdentifier(List.of(alias, whole.relation().timeColumn().orElseThrow()), position);
    SqlNode bound =
        Functions.call(
            "to_timestamp_micros",
            position,
            SqlLiteral.createExactNumeric(Long.toString(edge), position));
    SqlOperator beyond =
        wanted.newest()
            ? SqlStdOperatorTable.GREATER_THAN_OR_EQUAL
            : SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
    return SqlStdOperatorTable.AND.createCall(
        position,
        requireNonNull(mention.select().getWhere()),
        beyond.createCall(position, time, bound));
  }
}
