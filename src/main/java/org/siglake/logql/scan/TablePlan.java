package org.siglake.logql.scan;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.siglake.logql.pipeline.Demand;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LabelChoice;
import org.siglake.logql.pipeline.LabelFilter;
import org.siglake.logql.pipeline.LineFilter;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.pipeline.Parser;
import org.siglake.logql.pipeline.Stage;
import org.siglake.logql.text.LabelNames;
import org.siglake.sql.LogTable;
import org.siglake.sql.tree.SelectBuilder;

/**
 * A selection on one table, divided between SQL and the stages that are left.
 *
 * @param demand what the rows must bring for those stages, and for their reader
 */
record TablePlan(TableLabels labels, Condition condition, List<Stage> rest, Demand demand) {
  /** Every row has these, so a parser finds their names taken. */
  private static final Set<String> ALWAYS_STORED = Set.of(LabelNames.SERVICE, LabelNames.LEVEL);

  static TablePlan of(TableLabels labels, LogSelection selection, Demand wanted) {
    return of(new StoredConditions(labels, true), selection, wanted);
  }

  static TablePlan of(StoredConditions stored, LogSelection selection, Demand wanted) {
    List<Condition> conditions =
        new ArrayList<>(Lists.transform(selection.selector(), stored::ofSelector));
    List<Stage> left = new ArrayList<>();
    for (Stage stage : selection.stages()) {
      Optional<Condition> exact = exactly(stage, left, stored);
      conditions.add(exact.orElseGet(() -> new ParsedHints(stored, List.copyOf(left)).of(stage)));
      if (exact.isEmpty()) {
        left.add(stage);
      }
    }
    Demand demand = wanted;
    for (int at = left.size() - 1; at >= 0; at--) {
      Stage stage = left.get(at);
      if (matters(stage, left.subList(0, at), demand)) {
        boolean forgives = stage instanceof LabelChoice choice && choice.dropsErrors();
        demand = (forgives ? demand.without(LabelNames.ERROR) : demand).and(stage.reads());
      } else {
        left.remove(at);
      }
    }
    return new TablePlan(stored.labels(), Condition.all(conditions), List.copyOf(left), demand);
  }

  LogTable table() {
    return labels.table();
  }

  SelectBuilder restrict(SelectBuilder rows) {
    return condition.equals(Condition.TRUE) ? rows : rows.where(condition.sql().get());
  }

  /** Whether SQL gives lines that the stages then drop. */
  boolean dropsLines() {
    return rest.stream().anyMatch(Stage::dropsLines);
  }

  boolean passes(Entry entry) {
    return LogSelection.process(rest, entry);
  }

  private static Optional<Condition> exactly(
      Stage stage, List<Stage> before, StoredConditions stored) {
    if (stage instanceof LineFilter filter && before.stream().noneMatch(Stage::changesLine)) {
      return stored.ofLine(filter);
    }
    if (stage instanceof LabelFilter filter
        && filter.reads().labels().stream().allMatch(label -> isAsStored(label, before))) {
      return stored.ofFilter(filter);
    }
    return Optional.empty();
  }

  private static boolean isAsStored(String label, List<Stage> before) {
    return before.stream()
        .noneMatch(
            stage ->
                stage.mayChange(label)
                    && !(stage instanceof Parser && ALWAYS_STORED.contains(label)));
  }

  private static boolean matters(Stage stage, List<Stage> before, Demand after) {
    if (stage.dropsLines() || after.allLabels() || (stage.changesLine() && after.line())) {
      return true;
    }
    for (String label : after.labels()) {
      boolean taken =
          stage instanceof Parser && ALWAYS_STORED.contains(label) && isAsStored(label, before);
      // Whether the original name is free decides what a later parser calls its label.
      if (!taken && (stage.mayChange(label) || stage.mayChange(LabelNames.original(label)))) {
        return true;
      }
    }
    return false;
  }
}
