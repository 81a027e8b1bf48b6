package org.siglake.settings;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The YAML file of {@code --config}. Its values stay the text that was written, so that a token
 * such as 0123 or 1e5 is not taken for a number. No refusal quotes a value.
 */
public record ConfigFile(Path path, Set<String> names) {
  /** Any other key may be a secret that has strayed there. */
  private static final Pattern WORDS = Pattern.compile("(?:[-.]*(?:[sS]3|[A-Za-z]{1,16})\\b){1,8}");

  /** Reads a file that may have these keys. */
  public static SettingSource read(Path path, Set<String> names) {
    // A pipe would be empty for the JVM that replaces this one, which would start unguarded.
    if (!Files.isRegularFile(path)) {
      throw new InvalidSettingException("--config: '%s' is not a file.".formatted(path));
    }
    ConfigFile file = new ConfigFile(path, names);
    try (Reader reader = new UnicodeReader(Files.newInputStream(path))) {
      return new SettingSource(file.entries(new Yaml().compose(reader)));
    } catch (MarkedYAMLException e) {
      throw file.refusal(
          e.getProblemMark().getLine(),
          "this is not YAML. Write spaces in place of tabs, give one document, and put a value with special characters in single quotes.");
    } catch (IOException | YAMLException e) {
      throw new InvalidSettingException(
          "--config: cannot read %s as UTF-8 text (%s)."
              .formatted(
                  path, NestedExceptionUtils.getMostSpecificCause(e).getClass().getSimpleName()));
    }
  }

  private Map<String, SettingSource.Entry> entries(@Nullable Node root) {
    if (root == null || root.getTag().equals(Tag.NULL)) {
      return Map.of();
    }
    if (!(root instanceof MappingNode mapping)) {
      throw refusal(line(root), "write each setting as NAME: VALUE, with a space after the colon.");
    }
    Map<String, SettingSource.Entry> entries = new HashMap<>();
    Set<String> seen = new HashSet<>();
    for (NodeTuple entry : mapping.getValue()) {
      String name = name(entry.getKeyNode());
      int line = line(entry.getKeyNode());
      if (!seen.add(name)) {
        throw refusal(line, "'%s' is given twice.".formatted(name));
      }
      List<String> texts = texts(name, entry.getValueNode());
      if (!texts.equals(List.of("")) || Setting.isGuard(name)) {
        entries.put(name, new SettingSource.Entry(texts, place(line)));
      }
    }
    return entries;
  }

  private String name(Node key) {
    String name = key instanceof ScalarNode scalar ? scalar.getValue() : "";
    if (names.contains(name)) {
      return name;
    }
    if (!WORDS.matcher(name.replace('_', '-')).matches()) {
      throw refusal(line(key), "this is no setting. Write each as NAME: VALUE.");
    }
    String nearest =
        Spelling.meant(name, names).or(() -> Spelling.closest(name, names)).orElseThrow();
    throw refusal(line(key), "'%s' is no setting. The nearest is '%s'.".formatted(name, nearest));
  }

  private List<String> texts(String name, Node value) {
    if (!(value instanceof SequenceNode list)) {
      return List.of(text(name, value));
    }
    Setting setting = Settings.declared().get(name);
    if (setting == null || !setting.isList()) {
      throw refusal(line(value), "'%s' takes one value, not a list.".formatted(name));
    }
    List<String> items = list.getValue().stream().map(item -> text(name, item)).toList();
    if (items.contains("") && !Setting.isGuard(name)) {
      throw refusal(line(value), "the list of '%s' has an empty item.".formatted(name));
    }
    return items.isEmpty() ? List.of("") : items;
  }

  /** A password that starts with ! or & would be read as a tag or an anchor, and be lost. */
  private String text(String name, Node value) {
    if (!(value instanceof ScalarNode scalar)
        || !scalar.getTag().startsWith(Tag.PREFIX)
        || (scalar.getAnchor() != null && scalar.getValue().isEmpty())) {
      throw refusal(
          line(value),
          "the value of '%s' is not plain text. Put it in single quotes.".formatted(name));
    }
    if (scalar.getTag().equals(Tag.NULL)) {
      return "";
    }
    // A block ends in a line break that is no part of a password or a path.
    return scalar.getValue().replaceFirst("\n\\z", "");
  }

  private static int line(Node node) {
    return node.getStartMark().getLine();
  }

  private String place(int line) {
    return path + ", line " + (line + 1);
  }

  private InvalidSettingException refusal(int line, String problem) {
    return new InvalidSettingException(place(line) + ": " + problem);
  }
}
