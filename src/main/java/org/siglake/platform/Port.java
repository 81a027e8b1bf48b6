package org.siglake.platform;

/** The HTTP ports of a process. */
public enum Port {
  INGEST,
  QUERY,
  METRICS
}
