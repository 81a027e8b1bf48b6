package org.siglake.benchmark;

import org.jspecify.annotations.Nullable;

/**
 * One line of a container.
 *
 * @param nanos within its millisecond, by the container runtime's clock
 * @param metadata its pod's, as {@link Pod#fluentBitJson} gives it
 */
record PodRow(
    long epochMillis,
    int nanos,
    String message,
    String stream,
    @Nullable String traceId,
    Pod pod,
    String metadata)
    implements LogRow {
  @Override
  public void appendMembers(StringBuilder json) {
    String millis = BodyFormat.time(epochMillis);
    json.append(",\"time\":\"").append(millis, 0, millis.length() - 1);
    json.append(String.valueOf(1_000_000 + nanos), 1, 7);
    json.append("Z\",\"stream\":\"").append(stream);
    json.append("\",\"_p\":\"F\",\"log\":\"")
        .append(message.replace("\\", "\\\\").replace("\"", "\\\""));
    if (traceId != null) {
      json.append("\",\"trace_id\":\"").append(traceId);
    }
    json.append("\",\"kubernetes\":").append(metadata);
  }
}
