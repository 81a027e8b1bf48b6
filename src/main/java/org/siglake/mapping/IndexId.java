package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;

/** The name of a table within a tenant: a user index, or one of the built-in tables. */
public record IndexId(@JsonValue String value) implements Comparable<IndexId> {
  private static final Pattern VALID = Pattern.compile("[a-z0-9][a-z0-9_-]{0,127}");
  private static final Set<String> WAL_DIRECTORIES =
      Set.of("active", "sealed", "processing", "committed", "consumers");

  public static final IndexId EVENTS = new IndexId("events");
  public static final IndexId QUERY_AUDIT = new IndexId("query_audit");
  public static final IndexId REJECTED_DOCUMENTS = new IndexId("rejected_documents");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public IndexId {
    if (WAL_DIRECTORIES.contains(value)) {
      throw SiglakeException.invalid(
          "Invalid index id \"%s\": the WAL reserves this name. Choose another.", value);
    }
    if (!VALID.matcher(value).matches()) {
      throw SiglakeException.invalid(
          "Invalid index id \"%s\": use 1 to 128 lower-case letters, digits, \"_\" or \"-\","
              + " starting with a letter or a digit.",
          value);
    }
  }

  /** The id of that name, or nothing if no table can be called so. */
  public static Optional<IndexId> tryParse(String name) {
    boolean valid = VALID.matcher(name).matches() && !WAL_DIRECTORIES.contains(name);
    return valid ? Optional.of(new IndexId(name)) : Optional.empty();
  }

  /** Whether only Siglake itself writes to this table. */
  public boolean isSystemTable() {
    return equals(QUERY_AUDIT) || equals(REJECTED_DOCUMENTS);
  }

  /** Whether this is the name of a built-in table, which no user index may take. */
  public boolean isBuiltIn() {
    return equals(EVENTS) || isSystemTable();
  }

  @Override
  public int compareTo(IndexId other) {
    return value.compareTo(other.value);
  }

  @Override
  public String toString() {
    return value;
  }
}
