package org.siglake.security.tokens;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.security.Caller;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Looks through a token file that does not parse, for the entries that its last edit left alone. It
 * can only keep a token, and never makes one valid or gives it more rights.
 */
final class BrokenTokenFile {
  /**
   * A string, a null, a brace, a comment, which is how people take an entry out, or a bare word. A
   * string must be followed by punctuation, so that one lost quote does not turn all that follows
   * inside out.
   */
  private static final Pattern PIECE =
      Pattern.compile(
          "(?<string>\"(?:[^\"\\\\\\n]++|\\\\.)*+\")(?=\\s*+(?:[,:\\]}\"/#]|\\z))"
              + "|:\\s*+(?<null>null)|(?<brace>[{}])"
              + "|(?://|#).*|/\\*(?s:.*?)(?:\\*/|\\z)"
              + "|(?<word>[^\\s\"{}\\[\\],:]++)");

  private static final Set<String> KEYS = Set.of("token", "subject", "tenant", "scopes");

  private BrokenTokenFile() {}

  /**
   * Those of the known tokens that the text still has, with the same tenant, scopes and indexes.
   */
  static Map<String, Caller> unchanged(Map<String, Caller> known, String text) {
    Map<String, Caller> kept = new HashMap<>();
    for (List<String> entry : entries(text)) {
      String token = valueOf("token", entry).strip();
      Caller caller = known.get(token);
      if (caller != null && grantsTheSame(entry, caller)) {
        kept.put(token, caller);
      }
    }
    return kept;
  }

  /** A word that was not there before may be a failed attempt to take rights away. */
  private static boolean grantsTheSame(List<String> entry, Caller caller) {
    Set<String> scopes =
        Stream.ofNullable(caller.scopes())
            .flatMap(Set::stream)
            .map(String::valueOf)
            .collect(Collectors.toSet());
    String tenant = caller.tenant() == null ? "" : caller.tenant().value();
    Set<String> known = new HashSet<>(KEYS);
    known.addAll(scopes);
    List<String> limit =
        caller.limits().values().stream()
            .limit(1)
            .flatMap(indexes -> Stream.concat(Stream.of("indexes"), indexes.names().stream()))
            .toList();
    known.addAll(limit);
    known.addAll(List.of(valueOf("token", entry), valueOf("subject", entry), tenant, ""));
    return known.containsAll(entry)
        && entry.containsAll(scopes)
        && entry.containsAll(limit)
        && valueOf("tenant", entry).equals(tenant);
  }

  private static String valueOf(String key, List<String> entry) {
    int at = entry.indexOf(key);
    return at < 0 || at + 1 == entry.size() ? "" : entry.get(at + 1);
  }

  /** The words between each brace and the next, keys and values alike. A null is empty. */
  private static List<List<String>> entries(String text) {
    List<List<String>> entries = new ArrayList<>();
    entries.add(new ArrayList<>());
    for (Matcher piece = PIECE.matcher(text); piece.find(); ) {
      if (piece.group("brace") != null) {
        entries.add(new ArrayList<>());
      } else if (piece.group("null") != null) {
        entries.get(entries.size() - 1).add("");
      } else if (piece.group("string") != null) {
        entries.get(entries.size() - 1).add(unquote(piece.group("string")));
      } else if (piece.group("word") != null) {
        entries.get(entries.size() - 1).add(piece.group("word"));
      }
    }
    return entries;
  }

  private static String unquote(String string) {
    try {
      return JsonMapper.shared().readValue(string, String.class);
    } catch (JacksonException badEscape) {
      return "";
    }
  }
}
