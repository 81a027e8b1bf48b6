package org.siglake.logql.syntax;

import static java.util.Objects.requireNonNull;
import static org.siglake.logql.text.Syntax.faultAt;

import com.google.common.base.Enums;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.metric.BinaryOperation;
import org.siglake.logql.metric.BinaryOperation.Many;
import org.siglake.logql.metric.Grouping;
import org.siglake.logql.metric.LabelReplace;
import org.siglake.logql.metric.Metric;
import org.siglake.logql.metric.RangeAggregation;
import org.siglake.logql.metric.RangeFunction;
import org.siglake.logql.metric.VectorAggregation;
import org.siglake.logql.metric.VectorAggregation.Operator;
import org.siglake.logql.syntax.LogQlParser.BinaryContext;
import org.siglake.logql.syntax.LogQlParser.CallContext;
import org.siglake.logql.syntax.LogQlParser.GroupingContext;
import org.siglake.logql.syntax.LogQlParser.InnerMetricContext;
import org.siglake.logql.syntax.LogQlParser.MetricContext;
import org.siglake.logql.syntax.LogQlParser.ModifiersContext;
import org.siglake.logql.syntax.LogQlParser.NameContext;
import org.siglake.logql.syntax.LogQlParser.NamesContext;
import org.siglake.logql.syntax.LogQlParser.NumberContext;
import org.siglake.logql.syntax.LogQlParser.QuantityContext;
import org.siglake.logql.syntax.LogQlParser.RangeCallContext;
import org.siglake.logql.syntax.LogQlParser.RangeContext;
import org.siglake.logql.syntax.LogQlParser.ScalarContext;
import org.siglake.logql.syntax.LogQlParser.StageContext;
import org.siglake.logql.syntax.LogQlParser.WindowContext;
import org.siglake.logql.text.LabelNames;
import org.siglake.logql.text.Quantity;
import org.siglake.logql.text.Regexes;
import org.siglake.logql.text.Syntax;

/** Gives functions and operators their meaning. */
final class MetricSyntax {
  /** Of a range and of an offset. With these, no time of a query leaves a long. */
  private static final Duration LONGEST = Duration.ofDays(3650);

  private MetricSyntax() {}

  static Metric metric(MetricContext metric, int depth) {
    if (depth > Syntax.MAX_DEPTH) {
      throw Syntax.tooDeep(metric.getStart());
    }
    if (metric instanceof InnerMetricContext inner) {
      return metric(inner.metric(), depth + 1);
    }
    if (metric instanceof ScalarContext scalar) {
      return new Metric.Scalar(number(scalar.number()));
    }
    if (metric instanceof RangeCallContext call) {
      return rangeCall(call);
    }
    return metric instanceof CallContext call
        ? call(call, depth + 1)
        : binary((BinaryContext) metric, depth + 1);
  }

  static double number(NumberContext number) {
    return Quantity.NUMBER
        .read(number.getText())
        .orElseThrow(() -> faultAt(number.getStart(), "The number is too large."));
  }

  private static Metric rangeCall(RangeCallContext call) {
    Token name = call.getStart();
    RangeFunction function =
        named(RangeFunction.class, name)
            .orElseThrow(
                () ->
                    named(Operator.class, name).isPresent()
                        ? faultAt(
                            name,
                            "%s takes a metric, such as rate(...), and no lines."
                                .formatted(name.getText()))
                        : unsupported(name));
    if ((function == RangeFunction.QUANTILE_OVER_TIME) != (call.number() != null)) {
      throw faultAt(
          name,
          "quantile_over_time takes a number before its lines, and no other function of a range does.");
    }
    List<StageContext> stages = new ArrayList<>();
    List<RangeContext> ranges = new ArrayList<>();
    WindowContext window = call.window();
    for (; window != null; window = window.window()) {
      stages.addAll(0, window.stage());
      ranges.addAll(window.range());
      if (window.selector() != null) {
        break;
      }
    }
    if (ranges.size() != 1) {
      throw faultAt(name, "%s needs one range, such as [5m].".formatted(function));
    }
    RangeContext range = ranges.get(0);
    if (nanos(range.length) <= 0) {
      throw faultAt(range.getStart(), "A range must be longer than zero.");
    }
    return RangeAggregation.of(
        function,
        call.number() == null ? 0 : number(call.number()),
        PipelineSyntax.selection(requireNonNull(window).selector(), stages),
        nanos(range.length),
        range.offset == null ? 0 : nanos(range.offset),
        call.grouping() == null ? null : grouping(call.grouping()));
  }

  private static long nanos(QuantityContext duration) {
    return Quantity.nanos(duration.getText()).stream()
        .filter(
            nanos ->
                nanos % TimeUnit.MILLISECONDS.toNanos(1) == 0
                    && Duration.ofNanos(nanos).abs().compareTo(LONGEST) <= 0)
        .findFirst()
        .orElseThrow(
            () ->
                faultAt(
                    duration.getStart(),
                    "%s is no duration of whole milliseconds, up to ten years, such as 5m."
                        .formatted(duration.getText())));
  }

  private static Metric call(CallContext call, int depth) {
    Token name = call.getStart();
    List<Object> arguments =
        call.argument().stream()
            .map(
                it -> it.STRING() != null ? Syntax.string(it.STRING()) : metric(it.metric(), depth))
            .toList();
    Optional<Operator> operator = named(Operator.class, name);
    if (operator.isPresent()) {
      return aggregation(operator.get(), arguments, call);
    }
    boolean plain = call.grouping().isEmpty() && !arguments.isEmpty();
    if (name.getText().equalsIgnoreCase("vector")) {
      if (plain && arguments.size() == 1 && arguments.get(0) instanceof Metric.Scalar number) {
        return new Metric.Constant(number.value());
      }
      throw faultAt(name, "vector takes one number.");
    }
    if (name.getText().equalsIgnoreCase("label_replace")) {
      List<String> texts =
          arguments.stream().filter(String.class::isInstance).map(String.class::cast).toList();
      if (plain
          && arguments.size() == 5
          && texts.size() == 4
          && isSeries(arguments.get(0))
          && LabelNames.isValid(texts.get(0))) {
        return new LabelReplace(
            (Metric) arguments.get(0),
            texts.get(0),
            texts.get(1),
            texts.get(2),
            Regexes.anchored(texts.get(3)));
      }
      throw faultAt(
          name,
          "label_replace takes a metric and four strings: a label, its new value, another label, and an expression for that.");
    }
    throw named(RangeFunction.class, name).isPresent()
        ? faultAt(
            name,
            "%s takes lines with a range, such as {app=\"api\"}[5m].".formatted(name.getText()))
        : unsupported(name);
  }

  private static Metric aggregation(Operator operator, List<Object> arguments, CallContext call) {
    if (arguments.size() != (operator.takesLimit() ? 2 : 1)
        || !isSeries(arguments.get(arguments.size() - 1))) {
      throw faultAt(
          call.getStart(),
          (operator.takesLimit() ? "%s takes a number and a metric." : "%s takes one metric.")
              .formatted(operator));
    }
    int limit = Integer.MAX_VALUE;
    if (operator.takesLimit()) {
      if (!(arguments.get(0) instanceof Metric.Scalar number)
          || number.value() < 1
          || number.value() != (int) number.value()) {
        throw faultAt(
            call.getStart(), "%s takes a whole number above zero first.".formatted(operator));
      }
      limit = (int) number.value();
    }
    if (call.grouping().size() > (operator.sorts() ? 0 : 1)) {
      throw faultAt(
          call.getStart(),
          "%s takes %s grouping.".formatted(operator, operator.sorts() ? "no" : "one"));
    }
    return new VectorAggregation(
        operator,
        limit,
        (Metric) arguments.get(arguments.size() - 1),
        call.grouping().isEmpty() ? Grouping.ONE : grouping(call.grouping(0)));
  }

  private static Metric binary(BinaryContext binary, int depth) {
    ModifiersContext modifiers = binary.modifiers();
    Many many =
        modifiers.side == null
            ? Many.NEITHER
            : modifiers.GROUP_LEFT() != null ? Many.LEFT : Many.RIGHT;
    return BinaryOperation.of(
        metric(binary.metric(0), depth),
        binary.op.getText().toLowerCase(Locale.ROOT),
        modifiers.BOOL() != null,
        new BinaryOperation.Matching(
            new Grouping(names(modifiers.keys), modifiers.ON() == null),
            many,
            names(modifiers.included)),
        metric(binary.metric(1), depth));
  }

  private static Grouping grouping(GroupingContext grouping) {
    return new Grouping(names(grouping.names()), grouping.WITHOUT() != null);
  }

  private static Set<String> names(@Nullable NamesContext names) {
    return names == null
        ? Set.of()
        : Set.copyOf(Lists.transform(names.name(), NameContext::getText));
  }

  private static boolean isSeries(Object argument) {
    return argument instanceof Metric && !(argument instanceof Metric.Scalar);
  }

  private static <E extends Enum<E>> Optional<E> named(Class<E> functions, Token name) {
    return Enums.getIfPresent(functions, name.getText().toUpperCase(Locale.ROOT)).toJavaUtil();
  }

  private static SiglakeException unsupported(Token name) {
    return faultAt(name, "The function \"%s\" is not supported.".formatted(name.getText()));
  }
}
