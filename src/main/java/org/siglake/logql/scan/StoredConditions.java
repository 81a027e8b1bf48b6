package org.siglake.logql.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT_EQUALS;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.logql.pipeline.LabelFilter;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.pipeline.LineFilter;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/**
 * Says in SQL exactly what a selector or a filter asks of a row as it is stored.
 *
 * @param indexed whether accelerators are to find the lines that have a text. To look up a part of
 *     a word, they read a file's whole dictionary, which does not pay for a few of its rows.
 */
record StoredConditions(TableLabels labels, boolean indexed) {
  /** A regular expression that only lists values, as Grafana writes a variable's. */
  private static final Pattern ALTERNATIVES = Pattern.compile("\\(([^()]*+)\\)|([^()]*+)");

  private static final Pattern LITERAL = Pattern.compile("(?:[\\w /:@=,-]|\\\\[.+*?$^-])*+");

  Condition ofSelector(LabelMatcher matcher) {
    return test(matcher, labels.streamSources(matcher.name()), true);
  }

  /** Nothing if SQL cannot tell. */
  Optional<Condition> ofFilter(LabelFilter filter) {
    if (filter instanceof LabelFilter.Pair pair) {
      return ofFilter(pair.left())
          .flatMap(
              left ->
                  ofFilter(pair.right())
                      .map(right -> pair.both() ? left.and(right) : left.or(right)));
    }
    if (filter instanceof LabelMatcher matcher) {
      return labels
          .sources(matcher.name())
          .filter(sources -> sources.stream().allMatch(LabelSource::isExact))
          .map(sources -> test(matcher, sources, false));
    }
    return Optional.empty();
  }

  /** Nothing if SQL cannot tell. */
  Optional<Condition> ofLine(LineFilter filter) {
    List<Condition> found = new ArrayList<>();
    for (LineFilter.Needle needle : filter.needles()) {
      if (needle instanceof LineFilter.Text text) {
        found.add(
            text.text().isEmpty()
                ? Condition.TRUE
                : Condition.of(this::line, "contains", text.text()));
      } else if (needle instanceof LineFilter.Regex regex) {
        found.add(
            Condition.of(
                regex.isIn("") ? this::lineOrEmpty : this::line,
                "regexp_matches",
                regex.regex().pattern()));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(filter.negated() ? Condition.any(found).not() : Condition.any(found));
  }

  SqlNode line() {
    return indexed ? labels.table().line() : lineOrEmpty();
  }

  private SqlNode lineOrEmpty() {
    return Trees.call("coalesce", labels.table().line(), SelectBuilder.text(""));
  }

  /** Holds at least for the rows that are stored with a label. */
  Condition mayHave(String label) {
    return ofFilter(LabelMatcher.of(label, "!=", "")).orElse(Condition.TRUE);
  }

  /** Finds the rows for which a matcher decides otherwise than for a row without the label. */
  private Condition test(LabelMatcher matcher, List<LabelSource> sources, boolean ofStream) {
    boolean byDefault = matcher.matches(labels.defaults().getOrDefault(matcher.name(), ""));
    Condition otherwise = Condition.FALSE;
    for (LabelSource source : Lists.reverse(sources)) {
      Condition counts =
          ofStream
              ? labels.markOf(source).map(mark -> hasValue(mark).not()).orElse(Condition.TRUE)
              : Condition.TRUE;
      Condition here = counts.and(gives(!byDefault, matcher, source));
      otherwise = here.or(counts.and(hasValue(source)).not().and(otherwise));
    }
    return byDefault ? otherwise.not() : otherwise;
  }

  /** Finds the rows that have a value at a source, of which a matcher says the given thing. */
  private static Condition gives(boolean verdict, LabelMatcher matcher, LabelSource source) {
    boolean mustMatch = verdict != matcher.negated();
    if (matcher.regex() != null && Set.of(".*", ".+").contains(matcher.value())) {
      return mustMatch ? hasValue(source) : Condition.FALSE;
    }
    Condition matches =
        values(matcher)
            .map(values -> isOneOf(source, values.stream().filter(source::isValue).toList()))
            .orElseGet(
                () ->
                    hasValue(source)
                        .and(
                            Condition.of(
                                source::sql,
                                "regexp_matches",
                                requireNonNull(matcher.regex()).pattern())));
    return mustMatch ? matches : hasValue(source).and(matches.not());
  }

  private static Condition hasValue(LabelSource source) {
    Condition filled = Condition.of(source::sql, NOT_EQUALS, "");
    return source.filler().isEmpty()
        ? filled
        : filled.and(Condition.of(source::sql, NOT_EQUALS, source.filler()));
  }

  private static Condition isOneOf(LabelSource source, List<String> values) {
    if (values.size() < 2) {
      return values.isEmpty() ? Condition.FALSE : Condition.of(source::sql, EQUALS, values.get(0));
    }
    return new Condition(
        () ->
            Trees.call(
                SqlStdOperatorTable.IN,
                source.sql(),
                new SqlNodeList(Lists.transform(values, SelectBuilder::text), SqlParserPos.ZERO)));
  }

  /** All that a matcher's value or expression stands for, if that is a list. */
  private static Optional<List<String>> values(LabelMatcher matcher) {
    if (matcher.regex() == null) {
      return Optional.of(List.of(matcher.value()));
    }
    Matcher list = ALTERNATIVES.matcher(matcher.value());
    if (!list.matches()) {
      return Optional.empty();
    }
    List<String> values =
        Splitter.on('|').splitToList(requireNonNullElse(list.group(1), list.group(2)));
    return values.stream().allMatch(LITERAL.asMatchPredicate())
        ? Optional.of(Lists.transform(values, value -> value.replace("\\", "")))
        : Optional.empty();
  }
}
