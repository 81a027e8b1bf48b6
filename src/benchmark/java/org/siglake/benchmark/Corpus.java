package org.siglake.benchmark;

import java.util.List;
import java.util.Locale;

/** A kind of logs, and the way in which they are sent. */
enum Corpus {
  /** Short rows of eleven fields, of which none is nested. */
  FLAT(BodyFormat.BULK, "_msg_field=message&_stream_fields=service.name,host.name"),
  /** The lines of containers with their pods' metadata, as Fluent Bit sends them. */
  KUBERNETES(
      BodyFormat.BULK,
      "_msg_field=log&_stream_fields=kubernetes.namespace_name,kubernetes.pod_name,kubernetes.container_name"),
  /** The same lines, as the OpenTelemetry Collector sends them. */
  KUBERNETES_OTLP(
      BodyFormat.OTLP, "_stream_fields=k8s.namespace.name,k8s.pod.name,k8s.container.name");

  private final BodyFormat format;
  private final String peerFields;

  Corpus(BodyFormat format, String peerFields) {
    this.format = format;
    this.peerFields = peerFields;
  }

  BodyFormat format() {
    return format;
  }

  /** Where VictoriaLogs takes the rows, and learns their time, their message and their stream. */
  String victoriaLogsRoute() {
    return format == BodyFormat.BULK
        ? "/insert/elasticsearch/_bulk?_time_field=@timestamp&" + peerFields
        : "/insert/opentelemetry/v1/logs?" + peerFields;
  }

  RowSource rows(long seed) {
    return this == FLAT ? new FlatRows() : Cluster.of(seed);
  }

  List<Query> queries(Dataset dataset) {
    return switch (this) {
      case FLAT -> FlatQueries.on(dataset);
      case KUBERNETES ->
          new PodQueries(dataset, "kubernetes.namespace_name", "kubernetes.pod_name").all();
      case KUBERNETES_OTLP -> new PodQueries(dataset, "k8s.namespace.name", "k8s.pod.name").all();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
