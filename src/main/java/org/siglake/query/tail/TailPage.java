package org.siglake.query.tail;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has arrived since a cursor.
 *
 * @param rows the earliest first, each with its columns, {@code $time}, {@code detected_level} and
 *     {@code _seq}
 * @param skipped how many rows before these were left out, as more than the limit were waiting
 * @param more whether rows are waiting that this answer had no room for
 * @param cursor for the next question
 */
public record TailPage(
    List<Map<String, @Nullable Object>> rows,
    long skipped,
    boolean more,
    String cursor,
    List<String> warnings) {}
