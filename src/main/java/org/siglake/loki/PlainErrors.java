package org.siglake.loki;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import org.siglake.errors.SiglakeException;
import org.siglake.http.ErrorFormat;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Loki's clients show the body of a failure as it is. */
public final class PlainErrors {
  private PlainErrors() {}

  public static ResponseEntity<String> answer(
      SiglakeException failure, HttpServletRequest request) {
    return ErrorFormat.start(failure.code().httpStatus(), failure)
        .contentType(new MediaType(MediaType.TEXT_PLAIN, UTF_8))
        .header("X-Content-Type-Options", "nosniff")
        .body(failure.getMessage() + "\n");
  }
}
