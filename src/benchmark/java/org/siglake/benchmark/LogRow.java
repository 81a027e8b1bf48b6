package org.siglake.benchmark;

/** One generated log record. No text in it needs escaping in JSON. */
record LogRow(
    long epochMillis,
    String message,
    String service,
    String host,
    String level,
    String traceId,
    String userId,
    String region,
    String method,
    int status,
    double durationMillis) {}
