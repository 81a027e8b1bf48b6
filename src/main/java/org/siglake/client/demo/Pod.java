package org.siglake.client.demo;

/** One instance of a service. */
record Pod(String service, int number, String version) {
  String host() {
    return service + "-" + number;
  }
}
