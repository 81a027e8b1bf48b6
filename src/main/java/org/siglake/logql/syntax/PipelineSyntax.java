package org.siglake.logql.syntax;

import static org.siglake.logql.text.Syntax.faultAt;
import static org.siglake.logql.text.Syntax.string;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.siglake.logql.pipeline.Comparison;
import org.siglake.logql.pipeline.Decolorize;
import org.siglake.logql.pipeline.JsonFields;
import org.siglake.logql.pipeline.JsonPaths;
import org.siglake.logql.pipeline.LabelChoice;
import org.siglake.logql.pipeline.LabelFilter;
import org.siglake.logql.pipeline.LabelFormat;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.pipeline.LineFilter;
import org.siglake.logql.pipeline.LineFormat;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.pipeline.Logfmt;
import org.siglake.logql.pipeline.PatternParser;
import org.siglake.logql.pipeline.RegexpParser;
import org.siglake.logql.pipeline.Stage;
import org.siglake.logql.pipeline.Unpack;
import org.siglake.logql.pipeline.Unwrap;
import org.siglake.logql.syntax.LogQlParser.AddressFilterContext;
import org.siglake.logql.syntax.LogQlParser.BareContext;
import org.siglake.logql.syntax.LogQlParser.BothFiltersContext;
import org.siglake.logql.syntax.LogQlParser.ChoiceContext;
import org.siglake.logql.syntax.LogQlParser.ExtractionContext;
import org.siglake.logql.syntax.LogQlParser.FilterContext;
import org.siglake.logql.syntax.LogQlParser.JsonContext;
import org.siglake.logql.syntax.LogQlParser.LabelFilterContext;
import org.siglake.logql.syntax.LogQlParser.LabelFormatContext;
import org.siglake.logql.syntax.LogQlParser.LineFilterContext;
import org.siglake.logql.syntax.LogQlParser.LogfmtContext;
import org.siglake.logql.syntax.LogQlParser.LogsContext;
import org.siglake.logql.syntax.LogQlParser.MatcherContext;
import org.siglake.logql.syntax.LogQlParser.NeedleContext;
import org.siglake.logql.syntax.LogQlParser.NumberFilterContext;
import org.siglake.logql.syntax.LogQlParser.SelectionContext;
import org.siglake.logql.syntax.LogQlParser.SelectorContext;
import org.siglake.logql.syntax.LogQlParser.StageContext;
import org.siglake.logql.syntax.LogQlParser.TextFilterContext;
import org.siglake.logql.syntax.LogQlParser.UnknownStageContext;
import org.siglake.logql.syntax.LogQlParser.UnwrapContext;
import org.siglake.logql.syntax.LogQlParser.WithTextContext;
import org.siglake.logql.template.Template;
import org.siglake.logql.text.Quantity;
import org.siglake.logql.text.Regexes;
import org.siglake.logql.text.Syntax;
import org.siglake.search.Network;

/** Gives selectors and stages their meaning. */
final class PipelineSyntax extends LogQlBaseVisitor<Stage> {
  private static final PipelineSyntax STAGES = new PipelineSyntax();

  private PipelineSyntax() {}

  static LogSelection logs(LogsContext logs) {
    if (logs.logs() != null) {
      return logs(logs.logs());
    }
    for (StageContext stage : logs.stage()) {
      if (stage instanceof UnwrapContext) {
        throw faultAt(stage.getStart(), "Only a metric, such as sum_over_time, takes unwrap.");
      }
    }
    return selection(logs.selector(), logs.stage());
  }

  static LogSelection selection(SelectorContext selector, List<StageContext> stages) {
    List<LabelMatcher> matchers = selector.matcher().stream().map(PipelineSyntax::matcher).toList();
    if (matchers.stream().allMatch(matcher -> matcher.matches(""))) {
      throw faultAt(
          selector.getStart(),
          "A selector needs a matcher that an empty label fails, such as service_name=~\".+\".");
    }
    if (stages.size() > Syntax.MAX_DEPTH) {
      throw faultAt(
          selector.getStart(), "A pipeline may have %s stages.".formatted(Syntax.MAX_DEPTH));
    }
    boolean unwrapped = false;
    for (StageContext stage : stages) {
      if (unwrapped && !(stage instanceof LabelFilterContext)) {
        throw faultAt(stage.getStart(), "Only filters on labels may follow unwrap.");
      }
      unwrapped |= stage instanceof UnwrapContext;
    }
    return new LogSelection(matchers, stages.stream().map(STAGES::visit).toList());
  }

  static LabelMatcher matcher(MatcherContext matcher) {
    return LabelMatcher.of(
        matcher.name().getText(), matcher.op.getText(), string(matcher.STRING()));
  }

  @Override
  public Stage visitLineFilter(LineFilterContext filter) {
    String operator = filter.op.getText();
    return new LineFilter(
        filter.needle().stream().map(needle -> needle(operator, needle)).toList(),
        operator.startsWith("!"));
  }

  private static LineFilter.Needle needle(String operator, NeedleContext needle) {
    String text = string(needle.STRING());
    if (needle.IP() != null && !operator.endsWith("=")) {
      throw faultAt(needle.getStart(), "ip() goes only with |= and !=.");
    }
    return switch (operator.charAt(1)) {
      case '~' -> new LineFilter.Regex(Regexes.compile(text));
      case '>' -> PatternParser.needle(text);
      default ->
          needle.IP() == null
              ? new LineFilter.Text(text)
              : new LineFilter.Address(network(needle.STRING()));
    };
  }

  @Override
  public Stage visitJson(JsonContext json) {
    return json.extraction().isEmpty()
        ? new JsonFields()
        : new JsonPaths(
            ImmutableMap.copyOf(
                Maps.transformValues(extractions(json.extraction()), JsonPaths::path)));
  }

  @Override
  public Stage visitLogfmt(LogfmtContext logfmt) {
    for (TerminalNode flag : logfmt.FLAG()) {
      if (!Set.of("--strict", "--keep-empty").contains(flag.getText())) {
        throw faultAt(
            flag.getSymbol(),
            "logfmt takes --strict and --keep-empty, and no %s.".formatted(flag.getText()));
      }
    }
    List<String> flags = Lists.transform(logfmt.FLAG(), TerminalNode::getText);
    return new Logfmt(
        extractions(logfmt.extraction()),
        flags.contains("--strict"),
        flags.contains("--keep-empty"));
  }

  private static Map<String, String> extractions(List<ExtractionContext> extractions) {
    Map<String, String> sources = new LinkedHashMap<>();
    for (ExtractionContext it : extractions) {
      String label = it.getStart().getText();
      sources.put(label, it.STRING() == null ? label : string(it.STRING()));
    }
    return sources;
  }

  @Override
  public Stage visitWithText(WithTextContext stage) {
    String text = string(stage.STRING());
    return switch (stage.kind.getType()) {
      case LogQlLexer.PATTERN -> PatternParser.of(text);
      case LogQlLexer.REGEXP -> new RegexpParser(Regexes.compile(text));
      default -> new LineFormat(Template.parse(text));
    };
  }

  @Override
  public Stage visitBare(BareContext stage) {
    return stage.UNPACK() != null ? new Unpack() : new Decolorize();
  }

  @Override
  public Stage visitLabelFormat(LabelFormatContext format) {
    return new LabelFormat(
        format.assignment().stream()
            .<LabelFormat.Assignment>map(
                it ->
                    it.source != null
                        ? new LabelFormat.Rename(it.target.getText(), it.source.getText())
                        : new LabelFormat.Format(
                            it.target.getText(), Template.parse(string(it.STRING()))))
            .toList());
  }

  @Override
  public Stage visitSelection(SelectionContext selection) {
    List<ChoiceContext> choices = selection.choice();
    return new LabelChoice(
        choices.stream()
            .filter(it -> it.name() != null)
            .map(ChoiceContext::getText)
            .collect(Collectors.toSet()),
        choices.stream().filter(it -> it.name() == null).map(it -> matcher(it.matcher())).toList(),
        selection.KEEP() != null);
  }

  @Override
  public Stage visitUnwrap(UnwrapContext unwrap) {
    String conversion = unwrap.conversion == null ? "" : unwrap.conversion.getText();
    return new Unwrap(
        unwrap.label.getText(),
        switch (conversion.toLowerCase(Locale.ROOT)) {
          case "" -> Quantity.NUMBER;
          case "bytes" -> Quantity.BYTES;
          case "duration", "duration_seconds" -> Quantity.DURATION;
          default ->
              throw faultAt(
                  unwrap.conversion.getStart(),
                  "unwrap converts by duration, duration_seconds or bytes, and not by %s."
                      .formatted(conversion));
        });
  }

  @Override
  public Stage visitUnknownStage(UnknownStageContext stage) {
    throw faultAt(
        stage.NAME().getSymbol(),
        "The stage \"%s\" is not supported.".formatted(stage.NAME().getText()));
  }

  @Override
  public Stage visitLabelFilter(LabelFilterContext stage) {
    return filter(stage.filter(), 0);
  }

  private static LabelFilter filter(FilterContext filter, int depth) {
    if (depth > Syntax.MAX_DEPTH) {
      throw Syntax.tooDeep(filter.getStart());
    }
    if (filter instanceof TextFilterContext text) {
      return matcher(text.matcher());
    }
    if (filter instanceof AddressFilterContext address) {
      return new LabelFilter.Address(
          address.name().getText(), network(address.STRING()), address.op.getText().equals("!="));
    }
    if (filter instanceof NumberFilterContext number) {
      return numeric(number);
    }
    List<LabelFilter> parts =
        filter.getRuleContexts(FilterContext.class).stream()
            .map(part -> filter(part, depth + 1))
            .toList();
    return parts.size() == 1
        ? parts.get(0)
        : new LabelFilter.Pair(parts.get(0), parts.get(1), filter instanceof BothFiltersContext);
  }

  private static LabelFilter numeric(NumberFilterContext filter) {
    String name = filter.name().getText();
    Comparison comparison = Comparison.of(filter.op.getText()).orElse(Comparison.EQUAL);
    if (filter.number() != null) {
      return new LabelFilter.Numeric(
          name, comparison, Quantity.NUMBER, MetricSyntax.number(filter.number()));
    }
    String text = filter.quantity().getText();
    OptionalLong nanos = Quantity.nanos(text);
    if (nanos.isPresent()) {
      return new LabelFilter.Numeric(name, comparison, Quantity.DURATION, nanos.getAsLong() / 1e9);
    }
    double bytes =
        Quantity.BYTES
            .read(text)
            .orElseThrow(
                () ->
                    faultAt(
                        filter.quantity().getStart(),
                        "%s is no duration, such as 250ms, and no size, such as 2KB."
                            .formatted(text)));
    return new LabelFilter.Numeric(name, comparison, Quantity.BYTES, bytes);
  }

  private static Network network(TerminalNode literal) {
    String text = string(literal);
    List<String> ends = Splitter.on('-').trimResults().limit(2).splitToList(text);
    return Network.parse(text)
        .or(() -> Network.between(ends.get(0), ends.get(ends.size() - 1)))
        .orElseThrow(
            () ->
                faultAt(
                    literal.getSymbol(),
                    "ip() takes an address, a network such as 10.0.0.0/8, or a range such as 10.0.0.1-10.0.0.9."));
  }
}
