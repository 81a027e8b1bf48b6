package org.siglake.benchmark;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;

/** The pods of a Kubernetes cluster, a few of which write most of the lines, and each in runs. */
record Cluster(Skew<Pod> pods, Map<String, String> metadataByPod) implements RowSource {
  private static final int PODS = 1_200;
  private static final int WORKLOADS = 80;
  private static final int NODES = 40;
  private static final int TRACED_ONE_IN = 4;
  private static final int BURST_ONE_IN = 200;
  private static final int LONGEST_BURST = 400;
  private static final Skew<String> NAMESPACES =
      Skew.ofWords(
          0.7,
          "storefront checkout identity logistics finance content growth analytics support partners messaging platform");
  private static final List<String> KINDS = List.of("api", "worker", "gateway");

  static Cluster of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Pod.Workload> workloads =
        IntStream.range(0, WORKLOADS).mapToObj(number -> workload(number, random)).toList();
    Skew<Pod.Workload> replicated = new Skew<>(workloads, 0.6);
    List<Pod> pods = new ArrayList<>();
    for (int number = 0; number < PODS; number++) {
      pods.add(pod(number < WORKLOADS ? workloads.get(number) : replicated.pick(random), random));
    }
    Collections.shuffle(pods, new Random(seed));
    return new Cluster(
        new Skew<>(pods, 0.9),
        Map.copyOf(Maps.transformValues(Maps.uniqueIndex(pods, Pod::name), Pod::fluentBitJson)));
  }

  @Override
  public List<LogRow> fill(List<Slot> slots, SplittableRandom random) {
    List<LogRow> rows = new ArrayList<>(slots.size());
    while (rows.size() < slots.size()) {
      Pod pod = pods.pick(random);
      int run = 1 + random.nextInt(random.nextInt(BURST_ONE_IN) == 0 ? LONGEST_BURST : 4);
      for (Slot slot : slots.subList(rows.size(), Math.min(slots.size(), rows.size() + run))) {
        rows.add(row(pod, slot, random));
      }
    }
    return rows;
  }

  private PodRow row(Pod pod, Slot slot, SplittableRandom random) {
    MessageTemplate template =
        slot.rare() ? MessageTemplate.RARE : pod.workload().messages().pick(random);
    return new PodRow(
        slot.epochMillis(),
        random.nextInt(1_000_000),
        template.fill(slot.epochMillis(), random),
        template.level().equals("error") ? "stderr" : "stdout",
        random.nextInt(TRACED_ONE_IN) == 0 ? MessageTemplate.hex(32, random) : null,
        pod,
        metadataByPod.get(pod.name()));
  }

  private static Pod.Workload workload(int number, SplittableRandom random) {
    String name = ServiceMessages.subject(number / 2) + "-" + KINDS.get(number % KINDS.size());
    return new Pod.Workload(
        name,
        NAMESPACES.pick(random),
        random.nextInt(1, 5) + "." + random.nextInt(40) + "." + random.nextInt(10),
        MessageTemplate.hex(10, random),
        MessageTemplate.hex(64, random),
        new Skew<>(ServiceMessages.of(name, new Random(random.nextLong())), 1.1));
  }

  private static Pod pod(Pod.Workload workload, SplittableRandom random) {
    int node = random.nextInt(NODES);
    return new Pod(
        workload,
        workload.name() + "-" + workload.templateHash() + "-" + MessageTemplate.hex(6, random),
        new UUID(random.nextLong(), random.nextLong()).toString(),
        "ip-10-1-" + node + "-" + (7 + 5 * node) + ".eu-west-1.compute.internal",
        "10.42." + node + "." + random.nextInt(2, 255),
        MessageTemplate.hex(64, random));
  }
}
