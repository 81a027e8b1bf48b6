package org.siglake.http;

/** The HTTP ports of a process. */
public enum Port {
  INGEST,
  QUERY,
  METRICS
}
