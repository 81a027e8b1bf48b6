package org.siglake.logql;

import java.util.List;
import org.siglake.logql.text.LabelNames;
import org.siglake.mapping.IndexId;

/** How a row that was pushed as to Loki is stored: its labels and its metadata are attributes. */
public final class PushedRows {
  public static final IndexId INDEX = new IndexId("loki");

  /**
   * The attribute whose keys tell which of the others are metadata, and no labels of the stream.
   */
  public static final String METADATA = "loki.metadata";

  public static final String UNKNOWN_SERVICE = "unknown_service";

  /** Where Loki finds the service of a stream, in this order. */
  public static final List<String> SERVICE_LABELS =
      List.of(
          LabelNames.SERVICE,
          "service",
          "app",
          "application",
          "app_name",
          "name",
          "app_kubernetes_io_name",
          "container",
          "container_name",
          "k8s_container_name",
          "component",
          "workload",
          "job",
          "k8s_job_name");

  private PushedRows() {}
}
