package org.siglake.logql.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.html.HtmlEscapers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.text.Quantity;
import org.siglake.logql.text.Regexes;
import org.siglake.mapping.EventTime;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** The closed list of the functions of templates. */
final class TemplateFunctions {
  private static final int MANY = Integer.MAX_VALUE;
  private static final Map<String, Definition> BY_NAME = new HashMap<>();

  static {
    defineLogic();
    defineText();
    defineTrimming();
    defineNumbers();
    defineTimes();
  }

  private interface Body {
    @Nullable Object apply(Arguments arguments);
  }

  /** A function, which takes from so many arguments to so many. */
  static final class Definition {
    private final String name;
    private final Range<Integer> arity;
    private final Body body;

    private Definition(String name, Range<Integer> arity, Body body) {
      this.name = name;
      this.arity = arity;
      this.body = body;
    }

    @Nullable Object call(List<@Nullable Object> values) {
      Arguments arguments = new Arguments(name, values);
      if (!arity.contains(values.size())) {
        throw arguments.failure("it cannot take %s arguments".formatted(values.size()));
      }
      try {
        Object result = body.apply(arguments);
        if (result instanceof String text && !values.contains(text)) {
          Rendering.requireRoom(text.length());
        }
        return result;
      } catch (ArithmeticException
          | IllegalArgumentException
          | IndexOutOfBoundsException
          | DateTimeException
          | SiglakeException e) {
        throw arguments.failure(String.valueOf(e.getMessage()));
      }
    }
  }

  private TemplateFunctions() {}

  static Optional<Definition> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  private static void defineLogic() {
    define("not", 1, it -> !GoValues.isTrue(it.any(0)));
    define(
        "eq",
        2,
        MANY,
        it -> it.all().stream().skip(1).anyMatch(other -> GoValues.compare(it.any(0), other) == 0));
    define("ne", 2, it -> GoValues.compare(it.any(0), it.any(1)) != 0);
    define("lt", 2, it -> GoValues.compare(it.any(0), it.any(1)) < 0);
    define("le", 2, it -> GoValues.compare(it.any(0), it.any(1)) <= 0);
    define("gt", 2, it -> GoValues.compare(it.any(0), it.any(1)) > 0);
    define("ge", 2, it -> GoValues.compare(it.any(0), it.any(1)) >= 0);
    define(
        "default",
        1,
        2,
        it ->
            GoValues.isTrue(it.any(it.all().size() - 1)) ? it.any(it.all().size() - 1) : it.any(0));
    define("len", 1, it -> GoValues.length(it.any(0)));
    define("index", 1, MANY, TemplateFunctions::index);
    define("fromJson", 1, it -> fromJson(it.text(0)));
  }

  private static void defineText() {
    define("lower ToLower", 1, it -> it.text(0).toLowerCase(Locale.ROOT));
    define("upper ToUpper", 1, it -> it.text(0).toUpperCase(Locale.ROOT));
    define("title", 1, it -> TextFunctions.title(it.text(0)));
    define("contains", 2, it -> it.text(1).contains(it.text(0)));
    define("hasPrefix", 2, it -> it.text(1).startsWith(it.text(0)));
    define("hasSuffix", 2, it -> it.text(1).endsWith(it.text(0)));
    define("replace", 3, it -> TextFunctions.replace(it.text(2), it.text(0), it.text(1), -1));
    define(
        "Replace", 4, it -> TextFunctions.replace(it.text(0), it.text(1), it.text(2), it.whole(3)));
    define(
        "regexReplaceAll",
        3,
        it ->
            TextFunctions.replaceAll(
                it.text(0), it.text(1), match -> Regexes.expand(it.text(2), match)));
    define(
        "regexReplaceAllLiteral",
        3,
        it -> TextFunctions.replaceAll(it.text(0), it.text(1), match -> it.text(2)));
    define("count", 2, it -> TextFunctions.count(it.text(0), it.text(1)));
    define("repeat", 2, it -> TextFunctions.repeat(it.text(1), it.whole(0)));
    define("indent", 2, it -> TextFunctions.indent(it.text(1), it.whole(0)));
    define("nindent", 2, it -> "\n" + TextFunctions.indent(it.text(1), it.whole(0)));
    define("alignLeft", 2, it -> TextFunctions.alignLeft(it.text(1), it.whole(0)));
    define("alignRight", 2, it -> TextFunctions.alignRight(it.text(1), it.whole(0)));
    define("b64enc", 1, it -> Base64.getEncoder().encodeToString(it.text(0).getBytes(UTF_8)));
    define("b64dec", 1, it -> new String(Base64.getDecoder().decode(it.text(0)), UTF_8));
    define(
        "urlencode urlquery",
        1,
        it -> URLEncoder.encode(it.text(0), UTF_8).replace("*", "%2A").replace("%7E", "~"));
    define("urldecode", 1, it -> URLDecoder.decode(it.text(0), UTF_8));
    define(
        "html", 1, it -> HtmlEscapers.htmlEscaper().escape(it.text(0)).replace("&quot;", "&#34;"));
    define("print", 0, MANY, it -> GoFormat.print(it.all()));
    define(
        "println",
        0,
        MANY,
        it -> it.all().stream().map(GoValues::print).collect(joining(" ", "", "\n")));
    define(
        "printf", 1, MANY, it -> GoFormat.printf(it.text(0), it.all().subList(1, it.all().size())));
  }

  private static void defineTrimming() {
    define("trim TrimSpace", 1, it -> it.text(0).strip());
    define("trimAll", 2, it -> CharMatcher.anyOf(it.text(0)).trimFrom(it.text(1)));
    define("trimPrefix", 2, it -> TextFunctions.withoutPrefix(it.text(1), it.text(0)));
    define("trimSuffix", 2, it -> TextFunctions.withoutSuffix(it.text(1), it.text(0)));
    define("Trim", 2, it -> CharMatcher.anyOf(it.text(1)).trimFrom(it.text(0)));
    define("TrimLeft", 2, it -> CharMatcher.anyOf(it.text(1)).trimLeadingFrom(it.text(0)));
    define("TrimRight", 2, it -> CharMatcher.anyOf(it.text(1)).trimTrailingFrom(it.text(0)));
    define("TrimPrefix", 2, it -> TextFunctions.withoutPrefix(it.text(0), it.text(1)));
    define("TrimSuffix", 2, it -> TextFunctions.withoutSuffix(it.text(0), it.text(1)));
    define("trunc", 2, it -> TextFunctions.truncate(it.text(1), it.whole(0)));
    define("substr", 3, it -> TextFunctions.bytes(it.text(2), it.whole(0), it.whole(1)));
    define(
        "slice",
        2,
        3,
        it -> TextFunctions.bytes(it.text(0), it.whole(1), it.all().size() > 2 ? it.whole(2) : -1));
  }

  private static void defineNumbers() {
    define("int", 1, it -> GoValues.toLong(it.any(0)));
    define("float64", 1, it -> GoValues.toDouble(it.any(0)));
    define("add", 0, MANY, it -> it.longs().sum());
    ofLongs("sub", 2, (left, right) -> left - right);
    ofLongs("mul", MANY, (left, right) -> left * right);
    ofLongs("div", 2, (left, right) -> left / right);
    ofLongs("mod", 2, (left, right) -> left % right);
    ofLongs("max", MANY, Math::max);
    ofLongs("min", MANY, Math::min);
    ofDecimals("addf", BigDecimal::add);
    ofDecimals("subf", BigDecimal::subtract);
    ofDecimals("mulf", (left, right) -> left.multiply(right, MathContext.DECIMAL128));
    ofDecimals("divf", (left, right) -> left.divide(right, 16, RoundingMode.HALF_UP));
    define("maxf", 1, MANY, it -> it.doubles().max().orElseThrow());
    define("minf", 1, MANY, it -> it.doubles().min().orElseThrow());
    define("ceil", 1, it -> Math.ceil(GoValues.toDouble(it.any(0))));
    define("floor", 1, it -> Math.floor(GoValues.toDouble(it.any(0))));
    define("round", 2, 3, TemplateFunctions::round);
    define(
        "bytes",
        1,
        it -> Quantity.BYTES.read(it.text(0)).orElseThrow(() -> it.failure("it is no size")));
    define(
        "duration duration_seconds",
        1,
        it ->
            Quantity.DURATION.read(it.text(0)).orElseThrow(() -> it.failure("it is no duration")));
  }

  private static void defineTimes() {
    define("now", 0, it -> ZonedDateTime.now(ZoneOffset.UTC));
    define("date", 2, it -> GoTimes.format(it.text(0), it.time(1)));
    define("toDate", 2, it -> GoTimes.parse(it.text(0), it.text(1), ZoneOffset.UTC));
    define("toDateInZone", 3, it -> GoTimes.parse(it.text(0), it.text(2), ZoneId.of(it.text(1))));
    define("unixEpoch", 1, it -> Long.toString(it.time(0).toEpochSecond()));
    define("unixEpochMillis", 1, it -> Long.toString(it.time(0).toInstant().toEpochMilli()));
    define("unixEpochNanos", 1, it -> Long.toString(EventTime.toNanos(it.time(0).toInstant())));
    define("unixToTime", 1, it -> GoTimes.ofEpoch(it.text(0)));
  }

  private static @Nullable Object index(Arguments arguments) {
    Object value = arguments.any(0);
    for (int i = 1; i < arguments.all().size(); i++) {
      value = GoValues.item(value, arguments.any(i));
    }
    return value;
  }

  private static @Nullable Object fromJson(String text) {
    try {
      return GoValues.of(JsonMapper.shared().readTree(text));
    } catch (JacksonException notJson) {
      return null;
    }
  }

  /** A third argument is the fraction from which it rounds up. */
  private static Object round(Arguments arguments) {
    double scale = Math.pow(10, arguments.whole(1));
    double scaled = GoValues.toDouble(arguments.any(0)) * scale;
    double threshold = arguments.all().size() > 2 ? GoValues.toDouble(arguments.any(2)) : 0.5;
    return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
  }

  private static void ofLongs(String name, int most, LongBinaryOperator operator) {
    define(name, most == 2 ? 2 : 1, most, it -> it.longs().reduce(operator).orElseThrow());
  }

  /** In decimal, so that 0.1 and 0.2 make 0.3. */
  private static void ofDecimals(String name, BinaryOperator<BigDecimal> operator) {
    define(
        name,
        1,
        MANY,
        it ->
            it.doubles()
                .mapToObj(BigDecimal::valueOf)
                .reduce(operator)
                .orElseThrow()
                .doubleValue());
  }

  private static void define(String names, int arguments, Body body) {
    define(names, arguments, arguments, body);
  }

  private static void define(String names, int least, int most, Body body) {
    Splitter.on(' ')
        .split(names)
        .forEach(name -> BY_NAME.put(name, new Definition(name, Range.closed(least, most), body)));
  }
}
