package org.siglake.logql.scan;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.siglake.logql.text.LabelNames;

/** The attributes that tell which stream a row belongs to, under the names that Loki gives them. */
final class StreamKeys {
  private static final List<String> OF_OPENTELEMETRY =
      List.of(
          "service.namespace",
          "service.instance.id",
          "deployment.environment",
          "deployment.environment.name",
          "cloud.region",
          "cloud.availability_zone",
          "container.name",
          "k8s.cluster.name",
          "k8s.namespace.name",
          "k8s.pod.name",
          "k8s.container.name",
          "k8s.replicaset.name",
          "k8s.deployment.name",
          "k8s.statefulset.name",
          "k8s.daemonset.name",
          "k8s.cronjob.name",
          "k8s.job.name");

  /** As Fluent Bit, Vector and Filebeat name the same things. */
  private static final Map<String, String> OF_SHIPPERS =
      Splitter.on(CharMatcher.whitespace())
          .omitEmptyStrings()
          .withKeyValueSeparator('=')
          .split(
              """
              kubernetes.namespace_name=k8s_namespace_name kubernetes.pod_namespace=k8s_namespace_name
              kubernetes.namespace=k8s_namespace_name kubernetes.pod_name=k8s_pod_name kubernetes.pod.name=k8s_pod_name
              kubernetes.container_name=k8s_container_name kubernetes.container.name=k8s_container_name
              kubernetes.replicaset.name=k8s_replicaset_name kubernetes.deployment.name=k8s_deployment_name
              kubernetes.statefulset.name=k8s_statefulset_name kubernetes.daemonset.name=k8s_daemonset_name
              kubernetes.cronjob.name=k8s_cronjob_name kubernetes.job.name=k8s_job_name
              orchestrator.cluster.name=k8s_cluster_name service.environment=deployment_environment
              """);

  /** The label of each path. */
  static final ImmutableSortedMap<String, String> LABELS =
      ImmutableSortedMap.<String, String>naturalOrder()
          .putAll(OF_SHIPPERS)
          .putAll(Maps.toMap(OF_OPENTELEMETRY, LabelNames::of))
          .putAll(Maps.toMap(Lists.transform(OF_OPENTELEMETRY, LabelNames::of), name -> name))
          .build();

  private StreamKeys() {}
}
