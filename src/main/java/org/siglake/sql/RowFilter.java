package org.siglake.sql;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table are meant.
 *
 * @param predicate one SQL condition on a row, as after WHERE
 * @param now what {@code now()} stands for
 * @param start the earliest event time, inclusive
 * @param end the latest, exclusive
 */
public record RowFilter(
    String predicate, Instant now, @Nullable Instant start, @Nullable Instant end) {}
