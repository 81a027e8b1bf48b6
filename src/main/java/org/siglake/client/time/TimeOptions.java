package org.siglake.client.time;

import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about the times of a file. Whatever is null is told from the file.
 *
 * @param fields whose values, joined by spaces, are the time; none if they are to be found
 * @param zone for times without one
 * @param year of the first time, for times without one
 */
public record TimeOptions(
    List<String> fields,
    @Nullable TimePattern pattern,
    @Nullable DateOrder order,
    @Nullable ZoneId zone,
    @Nullable Integer year,
    Clock clock) {}
