package org.siglake.logql.template;

import com.google.common.primitives.Ints;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, each taken as the type that its function needs. */
record Arguments(String function, List<@Nullable Object> all) {
  @Nullable Object any(int index) {
    return all.get(index);
  }

  String text(int index) {
    return as(String.class, index, "a text");
  }

  /** A count or a position. */
  int whole(int index) {
    return Ints.saturatedCast(as(Long.class, index, "a whole number"));
  }

  /** A number counts as seconds since the epoch. */
  ZonedDateTime time(int index) {
    return any(index) instanceof Long seconds
        ? Instant.ofEpochSecond(seconds).atZone(ZoneOffset.UTC)
        : as(ZonedDateTime.class, index, "a time");
  }

  LongStream longs() {
    return all.stream().mapToLong(GoValues::toLong);
  }

  DoubleStream doubles() {
    return all.stream().mapToDouble(GoValues::toDouble);
  }

  TemplateException failure(String problem) {
    return new TemplateException(function + ": " + problem);
  }

  private <T> T as(Class<T> type, int index, String description) {
    Object value = any(index);
    if (!type.isInstance(value)) {
      throw failure("argument %s must be %s".formatted(index + 1, description));
    }
    return type.cast(value);
  }
}
