package org.siglake.elastic;

import com.google.common.util.concurrent.RateLimiter;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers the senders that can only send a whole request again. Fluent Bit does so if its answer is
 * over 512 kB. Its {@code opensearch} output and winston-elasticsearch also do when {@code errors}
 * is true, however many of the rows were stored. Thread-safe.
 */
final class BriefAnswers {
  private static final Logger LOG = LoggerFactory.getLogger(BriefAnswers.class);

  /** A character takes at most six bytes of JSON, and weighs two. */
  private static final long MAX_WEIGHT = 64 * 1024;

  private final RateLimiter oncePerMinute = RateLimiter.create(1.0 / 60);

  /** Lists only the first failures, and reports errors only if that cannot double a row. */
  BulkAnswer of(List<BulkItem> items) {
    List<BulkItem> refused = items.stream().filter(BulkItem::isRefused).toList();
    boolean nothingStored = refused.size() == items.size();
    if (!refused.isEmpty() && !nothingStored && oncePerMinute.tryAcquire()) {
      LOG.warn(
          "Refused {} of {} documents from a sender that cannot be told: {}",
          refused.size(),
          items.size(),
          BulkAnswer.json(refused.get(0).abridged()));
    }
    int count = 0;
    for (long weight = 0; count < refused.size() && weight < MAX_WEIGHT; count++) {
      weight += refused.get(count).abridged().weight();
    }
    return new BulkAnswer(
        nothingStored, refused.stream().limit(count).map(BulkItem::abridged).toList());
  }
}
