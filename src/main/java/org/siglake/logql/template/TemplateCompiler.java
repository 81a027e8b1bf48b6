package org.siglake.logql.template;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;
import org.siglake.logql.template.Template.Action;
import org.siglake.logql.template.TemplateParser.BlockContext;
import org.siglake.logql.template.TemplateParser.CommandContext;
import org.siglake.logql.template.TemplateParser.ControlContext;
import org.siglake.logql.template.TemplateParser.OperandContext;
import org.siglake.logql.template.TemplateParser.PartContext;
import org.siglake.logql.template.TemplateParser.PipelineContext;
import org.siglake.logql.text.Syntax;

/** Turns the tree of one template into actions, and notes what those read. Not thread-safe. */
final class TemplateCompiler {
  private final TokenStream tokens;
  private final Set<String> labels = new HashSet<>();
  private Map<String, Integer> variables = new HashMap<>();
  private int declarations;
  private boolean readsAllLabels;
  private boolean readsEntry;

  private interface Value {
    @Nullable Object get(Rendering rendering, @Nullable Object dot);
  }

  TemplateCompiler(TokenStream tokens) {
    this.tokens = tokens;
  }

  Template compile(TemplateParser.TemplateContext template) {
    Action body = block(template.block());
    return new Template(body, labels, readsAllLabels, readsEntry);
  }

  private Action block(@Nullable BlockContext block) {
    List<Action> parts = block == null ? List.of() : block.part().stream().map(this::part).toList();
    return (rendering, dot) -> parts.forEach(part -> part.run(rendering, dot));
  }

  private Action part(PartContext part) {
    if (part.control() != null) {
      Map<String, Integer> outside = new HashMap<>(variables);
      Action control = control(part.control());
      variables = outside;
      return control;
    }
    if (part.pipeline() == null) {
      String text = part.TEXT() == null ? "" : trimmed(part.TEXT().getSymbol());
      return (rendering, dot) -> rendering.write(text);
    }
    Value value = assigned(part.pipeline());
    return part.pipeline().VARIABLE().isEmpty()
        ? (rendering, dot) -> rendering.write(GoValues.print(value.get(rendering, dot)))
        : value::get;
  }

  private String trimmed(Token token) {
    int index = token.getTokenIndex();
    boolean start = index > 0 && tokens.get(index - 1).getText().endsWith("-}}");
    String text = start ? token.getText().stripLeading() : token.getText();
    return tokens.get(index + 1).getText().startsWith("{{-") ? text.stripTrailing() : text;
  }

  private Action control(ControlContext control) {
    boolean loop = control.RANGE() != null;
    Value subject = loop ? pipeline(control.pipeline()) : assigned(control.pipeline());
    List<Integer> slots = loop ? slots(control.pipeline()) : List.of();
    Action body = block(control.body);
    Action otherwise =
        control.control() == null ? block(control.otherwise) : control(control.control());
    boolean movesDot = control.IF() == null;
    return (rendering, dot) -> {
      Object value = subject.get(rendering, dot);
      if (!GoValues.isTrue(value)) {
        otherwise.run(rendering, dot);
      } else if (loop) {
        GoValues.forEach(
            value, (key, item) -> turn(rendering, slots, Arrays.asList(key, item), body));
      } else {
        body.run(rendering, movesDot ? value : dot);
      }
    };
  }

  /** A single variable takes the item, and two take the key and the item. */
  private static void turn(
      Rendering rendering, List<Integer> slots, List<@Nullable Object> pair, Action body) {
    rendering.step();
    for (int i = 0; i < slots.size(); i++) {
      rendering.variables.put(slots.get(i), pair.get(2 - slots.size() + i));
    }
    body.run(rendering, pair.get(1));
  }

  private Value assigned(PipelineContext pipeline) {
    Value value = pipeline(pipeline);
    List<Integer> slots = slots(pipeline);
    return (rendering, dot) -> {
      Object result = value.get(rendering, dot);
      slots.forEach(slot -> rendering.variables.put(slot, result));
      return result;
    };
  }

  private List<Integer> slots(PipelineContext pipeline) {
    if (pipeline.DECLARE() != null) {
      pipeline.VARIABLE().forEach(variable -> variables.put(variable.getText(), declarations++));
    }
    return pipeline.VARIABLE().stream()
        .map(variable -> slot(variable.getText(), variable.getSymbol()))
        .toList();
  }

  private int slot(String variable, Token place) {
    Integer slot = variables.get(variable);
    if (slot == null) {
      throw Syntax.faultAt(place, "The variable %s is not declared.".formatted(variable));
    }
    return slot;
  }

  /** Each command's value is the last argument of the next. */
  private Value pipeline(PipelineContext pipeline) {
    if (pipeline.command().size() > Syntax.MAX_DEPTH) {
      throw Syntax.tooDeep(pipeline.getStart());
    }
    Value value = null;
    for (CommandContext command : pipeline.command()) {
      List<Value> arguments = new ArrayList<>();
      command.operand().stream().skip(1).map(this::operand).forEach(arguments::add);
      Stream.ofNullable(value).forEach(arguments::add);
      OperandContext first = command.operand(0);
      if (first.NAME() == null && !arguments.isEmpty()) {
        throw Syntax.faultAt(
            first.getStart(), first.getText() + " is no function, and takes no argument.");
      }
      value = first.NAME() == null ? operand(first) : call(first.NAME(), arguments);
    }
    return requireNonNull(value);
  }

  private Value operand(OperandContext operand) {
    Token token = operand.getStart();
    return switch (token.getType()) {
      case TemplateLexer.NAME -> call(operand.NAME(), List.of());
      case TemplateLexer.STRING -> constant(Syntax.string(operand.STRING()));
      case TemplateLexer.NUMBER -> constant(GoValues.number(token.getText()));
      case TemplateLexer.LEFT -> fields(assigned(operand.pipeline()), operand.RIGHT().getText());
      case TemplateLexer.VARIABLE -> variable(token);
      default -> ofLabels((rendering, dot) -> dot, token.getText());
    };
  }

  private Value variable(Token token) {
    String name = Splitter.on('.').splitToList(token.getText()).get(0);
    if (name.equals("$")) {
      return ofLabels((rendering, dot) -> rendering.labels, token.getText());
    }
    int slot = slot(name, token);
    return fields((rendering, dot) -> rendering.variables.get(slot), token.getText());
  }

  private Value ofLabels(Value owner, String path) {
    namesIn(path).stream().findFirst().ifPresentOrElse(labels::add, () -> readsAllLabels = true);
    return fields(owner, path);
  }

  private static Value fields(Value owner, String path) {
    List<String> names = namesIn(path);
    return (rendering, dot) -> {
      Object value = owner.get(rendering, dot);
      for (String name : names) {
        value = GoValues.item(value, name);
      }
      return value;
    };
  }

  private static List<String> namesIn(String path) {
    return Splitter.on('.').splitToStream(path).skip(1).filter(name -> !name.isEmpty()).toList();
  }

  private Value call(TerminalNode function, List<Value> arguments) {
    String name = function.getText();
    readsEntry |= name.equals("__line__") || name.equals("__timestamp__");
    return switch (name) {
      case "true", "false" -> constant(Boolean.valueOf(name));
      case "nil" -> constant(null);
      case "__line__" -> (rendering, dot) -> rendering.line;
      case "__timestamp__" ->
          (rendering, dot) -> Instant.EPOCH.plusNanos(rendering.nanos).atZone(ZoneOffset.UTC);
      case "and", "or" -> firstThatIs(name.equals("or"), arguments);
      default -> call(function.getSymbol(), arguments);
    };
  }

  private static Value call(Token name, List<Value> arguments) {
    TemplateFunctions.Definition function =
        TemplateFunctions.named(name.getText())
            .orElseThrow(
                () ->
                    Syntax.faultAt(
                        name, "The function %s is not supported.".formatted(name.getText())));
    return (rendering, dot) -> {
      rendering.step();
      List<@Nullable Object> values = new ArrayList<>();
      arguments.forEach(argument -> values.add(argument.get(rendering, dot)));
      return rendering.made(function.call(values));
    };
  }

  /** Or else the last. Those after it are not computed. */
  private static Value firstThatIs(boolean truth, List<Value> arguments) {
    return (rendering, dot) -> {
      Object value = null;
      for (int i = 0; i < arguments.size() && (i == 0 || GoValues.isTrue(value) != truth); i++) {
        value = arguments.get(i).get(rendering, dot);
      }
      return value;
    };
  }

  private static Value constant(@Nullable Object value) {
    return (rendering, dot) -> value;
  }
}
