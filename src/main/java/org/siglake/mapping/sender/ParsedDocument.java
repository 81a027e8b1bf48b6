package org.siglake.mapping.sender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.siglake.json.JsonObject.ABSENT;

import java.util.Arrays;
import java.util.Optional;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonObject;
import org.siglake.json.PathTable;

/**
 * One document after another, with the members at a table's paths. They are found in one walk,
 * however many paths there are. Not thread-safe.
 */
public final class ParsedDocument {
  /** Two members are at one path, as a dotted key and as nested ones. */
  private static final int SEVERAL = -2;

  private final JsonObject json;
  private final PathTable paths;
  private final int[] members;
  private final MessageTemplate template;
  private final ByteBuilder scratch = new ByteBuilder();

  public ParsedDocument(JsonObject json, PathTable paths) {
    this.json = json;
    this.paths = paths;
    this.members = new int[paths.size()];
    this.template = new MessageTemplate(json);
  }

  public void parse(ByteBuilder document) {
    json.parse(document);
    Arrays.fill(members, ABSENT);
    walk(json.root(), PathTable.ROOT);
  }

  /** The member at a place whatever its value, or {@link JsonObject#ABSENT}. */
  public int member(ResolvedKey place) {
    int member = members[place.path()];
    return member == SEVERAL ? json.find(place.key().path().getBytes(UTF_8)) : member;
  }

  /** The member at a place if its value counts there. A null is as good as none. */
  public int locate(ResolvedKey place) {
    int member = member(place);
    if (member == ABSENT) {
      return ABSENT;
    }
    if (json.isNull(member)) {
      claim(place, member);
      return ABSENT;
    }
    for (int companion : place.companions()) {
      if (members[companion] == ABSENT) {
        return ABSENT;
      }
    }
    return counts(place.key().form(), member) ? member : ABSENT;
  }

  /** Notes that a column has the value of a member, which leaves the document if it is an alias. */
  public void claim(ResolvedKey place, int member) {
    if (place.key().isAlias() && !losesBytes(place, member)) {
      json.take(member);
    }
  }

  /** Replaces the target's bytes with the text of a member that was located at a place. */
  public void text(ResolvedKey place, int member, ByteBuilder target) {
    json.text(member, target);
    switch (place.key().form()) {
      case TEMPLATE -> template.render(target);
      case CONTAINER_NAME -> {
        if (target.array()[0] == '/') {
          System.arraycopy(target.array(), 1, target.array(), 0, target.length() - 1);
          target.setLength(target.length() - 1);
        }
      }
      case JOURNAL_TEXT -> {
        if (!json.isString(member)) {
          String text = JournaldText.decode(target.toString()).orElseThrow();
          target.clear().append(text);
        }
      }
      default -> {}
    }
  }

  private boolean counts(SenderKey.Form form, int member) {
    return switch (form) {
      case ANY -> true;
      case STRING, CONTAINER_NAME, TEMPLATE -> json.isFilledString(member);
      case JOURNAL_TEXT -> json.isFilledString(member) || journalText(member).isPresent();
      default -> !json.isContainer(member);
    };
  }

  /** Bytes that are not UTF-8 do not survive as text. */
  private boolean losesBytes(ResolvedKey place, int member) {
    return place.key().form() == SenderKey.Form.JOURNAL_TEXT
        && json.isContainer(member)
        && journalText(member).orElseThrow().indexOf('\uFFFD') >= 0;
  }

  private Optional<String> journalText(int member) {
    json.json(member, scratch);
    return JournaldText.decode(scratch.toString());
  }

  private void walk(int object, int from) {
    for (int member = json.first(object); member != ABSENT; member = json.next(member)) {
      int path = json.pathOf(member, paths, from);
      if (path != PathTable.NONE) {
        members[path] = members[path] == ABSENT ? member : SEVERAL;
        if (paths.continues(path)) {
          walk(member, path);
        }
      }
    }
  }
}
