package org.siglake.datafile;

import com.google.common.base.Throwables;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/**
 * A data file is missing or damaged, or its storage fails. The cause is written for the caller of a
 * request, and names the file but not its directory.
 */
public final class UnreadableFileException extends IOException {

  private final String location;
  private final String problem;

  public UnreadableFileException(String location, Exception cause) {
    this(location, problem(cause), cause);
  }

  private UnreadableFileException(String location, String problem, Exception cause) {
    this(
        Failures.outage(cause).orElseGet(() -> explain(location, problem, cause)),
        location,
        problem);
  }

  private UnreadableFileException(SiglakeException explained, String location, String problem) {
    super(explained.getMessage(), explained);
    this.location = location;
    this.problem = problem;
  }

  /** The error for the caller of a request. */
  public static SiglakeException explain(String location, String problem, Throwable cause) {
    return ErrorCode.INTERNAL.error(
        cause,
        "Cannot read the data file %s: %s. \"siglake check\" says what to do.",
        location.substring(location.lastIndexOf('/') + 1),
        problem);
  }

  public String location() {
    return location;
  }

  /** What is wrong, as a clause. */
  public String problem() {
    return problem;
  }

  private static String problem(Exception cause) {
    for (Throwable next : Throwables.getCausalChain(cause)) {
      if (next instanceof NotFoundException
          || next instanceof NoSuchFileException
          || next instanceof NoSuchKeyException) {
        return "it is missing, or cannot be opened";
      }
      if (next instanceof EOFException) {
        return "it is cut short or damaged";
      }
    }
    return cause instanceof IOException && cause.getMessage() != null
        ? cause.getMessage()
        : "it is damaged (" + cause.getClass().getSimpleName() + ")";
  }
}
