package org.siglake.ingest.redact;

import java.util.List;
import org.siglake.bytes.ByteBuilder;
import org.siglake.errors.JsonFaults;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.RedactRule;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/**
 * Applies the rules of {@code --redact} to well-formed UTF-8, where it stands. Without a rule it
 * reads nothing. Thread-safe.
 */
@RoleComponent(Roles.INGEST)
public final class Redactor {
  private final boolean hasRules;
  private final FieldPath root;
  private final Masks masks;

  public Redactor(IngestSettings settings) {
    this.hasRules = !settings.redactions().isEmpty();
    this.root = FieldPath.root(rules(settings, RedactRule.Drop.class));
    this.masks = new Masks(rules(settings, RedactRule.Mask.class));
  }

  public boolean hasRules() {
    return hasRules;
  }

  /** Whether a field at the top of a row goes. */
  public boolean drops(ByteBuilder key) {
    return hasRules && root.child(key.toString()).isDropped();
  }

  /** Redacts a valid JSON object. */
  public void document(ByteBuilder json) {
    if (hasRules) {
      String original = json.toString();
      String redacted = RedactionPass.json(masks, original, root);
      if (!redacted.equals(original)) {
        json.clear().append(redacted);
      }
    }
  }

  /** Redacts the last member, which starts here with a comma, of an object that is not closed. */
  public void member(ByteBuilder members, int start) {
    if (hasRules) {
      ByteBuilder object =
          new ByteBuilder().append('{').append(members.array(), start + 1, members.length());
      document(object.append('}'));
      members.setLength(start);
      if (object.length() > "{}".length()) {
        members.append(',').append(object.array(), 1, object.length() - 1);
      }
    }
  }

  /** Redacts a field's text, which is empty afterwards if the field is dropped. */
  public void text(String field, ByteBuilder text) {
    if (hasRules) {
      String redacted = text(field, text.toString());
      text.clear().append(redacted);
    }
  }

  public String text(String field, String text) {
    FieldPath path = root.child(field);
    return path.isDropped() ? "" : RedactionPass.text(masks, text, path);
  }

  /** As {@link #text}, for a field's valid JSON. */
  public void json(String field, ByteBuilder json) {
    if (hasRules) {
      FieldPath path = root.child(field);
      String original = json.toString();
      json.clear().append(path.isDropped() ? "" : RedactionPass.json(masks, original, path));
    }
  }

  /** Why JSON does not parse. The parser quotes it, and no rule can be trusted with a fragment. */
  public String explain(JacksonException fault) {
    return hasRules && !(fault instanceof UnexpectedEndOfInputException)
        ? "the fault is not quoted, since --redact is set"
        : JsonFaults.reason(fault);
  }

  private static <R extends RedactRule> List<R> rules(IngestSettings settings, Class<R> kind) {
    return settings.redactions().stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
