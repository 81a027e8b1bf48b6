package org.siglake.sql;

import org.siglake.mapping.Access;
import org.siglake.mapping.TimeRange;

/**
 * The rows that a question about fields is about, and how much of the answer is wanted.
 *
 * @param index a table or a pattern, as SQL would name it
 * @param prefix what the names or the values begin with
 * @param allowPartial whether to answer without acknowledged rows that cannot be read now
 */
public record FieldScope(
    Access access, String index, TimeRange times, String prefix, int limit, boolean allowPartial) {}
