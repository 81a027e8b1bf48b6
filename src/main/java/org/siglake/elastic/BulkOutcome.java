package org.siglake.elastic;

import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Optional;
import org.siglake.errors.ErrorCode;

/**
 * What became of a request that is answered item by item.
 *
 * @param items one for each action, in order
 * @param uncommitted says so, if {@code commit=force} waited in vain
 * @param fromWinston which only its action lines show
 */
record BulkOutcome(List<BulkItem> items, Optional<String> uncommitted, boolean fromWinston) {
  /** A script that waits for the commit must hear that it has not come. A shipper would resend. */
  void reportLateCommit(Sender sender, HttpServletResponse response) {
    if (uncommitted.isEmpty()) {
      return;
    }
    if (sender == Sender.OTHER) {
      throw ErrorCode.TIMEOUT.error(uncommitted.get());
    }
    response.setHeader(
        "Warning", "299 Siglake \"%s\"".formatted(uncommitted.get().replace("\"", "\\\"")));
  }
}
