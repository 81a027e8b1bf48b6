package org.siglake.benchmark;

import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** One pod of one container, with what a shipper adds to each of its lines. */
record Pod(
    Workload workload, String name, String uid, String node, String address, String containerId) {
  /** What the pods of one deployment share. */
  record Workload(
      String name,
      String namespace,
      String version,
      String templateHash,
      String digest,
      Skew<MessageTemplate> messages) {
    String image() {
      return "images.example.com/" + namespace + "/" + name;
    }

    Map<String, String> labels() {
      return ordered(
          "app.kubernetes.io/instance", name + "-prod",
          "app.kubernetes.io/name", name,
          "app.kubernetes.io/version", version,
          "pod-template-hash", templateHash);
    }
  }

  /** The object that Fluent Bit's Kubernetes filter adds. */
  String fluentBitJson() {
    Map<String, Object> json =
        new LinkedHashMap<>(
            ordered("pod_name", name, "namespace_name", workload.namespace(), "pod_id", uid));
    json.put("labels", workload.labels());
    json.put("annotations", ordered("prometheus.io/port", "9090", "prometheus.io/scrape", "true"));
    json.putAll(
        ordered(
            "host",
            node,
            "pod_ip",
            address,
            "container_name",
            workload.name(),
            "docker_id",
            containerId,
            "container_hash",
            workload.image() + "@sha256:" + workload.digest(),
            "container_image",
            workload.image() + ":" + workload.version()));
    return JsonMapper.shared().writeValueAsString(json);
  }

  /** The resource's attributes after the Collector's {@code k8sattributes} processor. */
  Map<String, String> resource() {
    Map<String, String> attributes =
        ordered(
            "service.name",
            workload.name(),
            "host.name",
            node,
            "k8s.namespace.name",
            workload.namespace(),
            "k8s.pod.name",
            name,
            "k8s.pod.uid",
            uid,
            "k8s.pod.ip",
            address,
            "k8s.node.name",
            node,
            "k8s.deployment.name",
            workload.name(),
            "k8s.container.name",
            workload.name(),
            "container.id",
            containerId,
            "container.image.name",
            workload.image(),
            "container.image.tag",
            workload.version());
    workload.labels().forEach((key, value) -> attributes.put("k8s.pod.label." + key, value));
    return attributes;
  }

  private static Map<String, String> ordered(String... keysAndValues) {
    Map<String, String> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }
}
