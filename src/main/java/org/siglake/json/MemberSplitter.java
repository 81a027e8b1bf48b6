package org.siglake.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;

/**
 * Goes through the outermost members of one JSON object after another, and tells the family of
 * each: its key up to the first dot. Members of different families never spell the same path. A
 * sender repeats its keys in one order, so most are known by one comparison. The JSON must be
 * valid. Not thread-safe.
 */
public final class MemberSplitter {
  /** Rows that use ids as keys must not fill the heap. */
  private static final int MAX_KEYS = 1024;

  private static final int MAX_KEY_BYTES = 256;

  private final Predicate<String> chosen;
  private final Map<String, Member> members = new HashMap<>();
  private final Member first = new Member(new byte[0], "", false);
  private final RepeatedObjects<Boolean> objects = new RepeatedObjects<>();
  private final ByteBuilder name = new ByteBuilder();

  private static final class Member {
    /** As it was first written, with its quotes. */
    final byte[] key;

    final String family;
    final boolean chosen;
    @Nullable Member likelyNext;

    Member(byte[] key, String family, boolean chosen) {
      this.key = key;
      this.family = family;
      this.chosen = chosen;
    }
  }

  /** Is shown each member, which lies with its key between two offsets. */
  public interface Visitor {
    void member(String family, boolean chosen, int start, int end);
  }

  /** Makes a splitter that tells of each member whether its family passes a test. */
  public MemberSplitter(Predicate<String> chosen) {
    this.chosen = chosen;
  }

  public static String family(String path) {
    int dot = path.indexOf('.');
    return dot < 0 ? path : path.substring(0, dot);
  }

  public void split(byte[] json, int start, int end, Visitor visitor) {
    Member previous = first;
    int at = JsonText.skipSpace(json, JsonText.skipSpace(json, start, end) + 1, end);
    while (at < end && json[at] == '"') {
      Member member = previous.likelyNext;
      if (member == null || !JsonText.isAt(member.key, json, at, end)) {
        member = find(json, at, JsonText.closingQuote(json, at, end) + 1, previous);
      }
      int colon = JsonText.skipSpace(json, at + member.key.length, end);
      int stop =
          RepeatedObjects.endOfValue(objects, json, JsonText.skipSpace(json, colon + 1, end), end);
      visitor.member(member.family, member.chosen, at, stop);
      at = JsonText.skipSpace(json, JsonText.skipSpace(json, stop, end) + 1, end);
      previous = member;
    }
  }

  private Member find(byte[] json, int start, int end, Member previous) {
    String key = new String(json, start, end - start, UTF_8);
    Member member = members.get(key);
    if (member == null) {
      JsonText.unescape(json, start + 1, end - 1, name.clear());
      String family = family(name.toString());
      member = new Member(Arrays.copyOfRange(json, start, end), family, chosen.test(family));
      if (members.size() >= MAX_KEYS || end - start > MAX_KEY_BYTES) {
        return member;
      }
      members.put(key, member);
    }
    previous.likelyNext = member;
    return member;
  }
}
