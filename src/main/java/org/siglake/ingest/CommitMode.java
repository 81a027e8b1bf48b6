package org.siglake.ingest;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/** How far a request's rows must have come before it is answered. */
public enum CommitMode {
  /** Written to the WAL: they outlive the process, but not a power cut. */
  AUTO,
  /** Synced to the WAL. */
  WAIT_FOR,
  /** Committed to their Iceberg table. */
  FORCE;

  public static final String PARAMETER = "commit";
  public static final String HEADER = "x-siglake-commit";

  /** The query parameter wins over the header. */
  public static CommitMode of(@Nullable String parameter, @Nullable String header) {
    return named(parameter != null ? parameter : header);
  }

  public static CommitMode named(@Nullable String name) {
    return switch (requireNonNullElse(name, "wait_for")) {
      case "auto" -> AUTO;
      case "wait_for" -> WAIT_FOR;
      case "force" -> FORCE;
      default ->
          throw SiglakeException.invalid(
              "Unknown commit mode \"%s\": use auto, wait_for or force.", name);
    };
  }
}
