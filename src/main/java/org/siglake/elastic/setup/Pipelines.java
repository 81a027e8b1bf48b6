package org.siglake.elastic.setup;

import com.google.common.util.concurrent.RateLimiter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.ingest.IngestSettings;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.PatternMatchUtils;

/**
 * Keeps out the rows whose sender counts on a pipeline, which may be there to remove a secret. They
 * stay with the sender until an operator has decided. Thread-safe.
 */
@RoleComponent(Roles.INGEST)
public final class Pipelines {
  private static final Logger LOG = LoggerFactory.getLogger(Pipelines.class);
  private static final int MAX_QUOTED_NAME = 200;

  private static final String FILEBEAT_MODULES =
      """
      activemq apache apache2 auditd aws awsfargate azure barracuda bluecoat cef checkpoint cisco
      coredns crowdstrike cyberark cyberarkpas cylance elasticsearch envoyproxy f5 fortinet gcp
      google_workspace googlecloud gsuite haproxy ibmmq icinga iis imperva infoblox iptables juniper
      kafka kibana logstash microsoft misp mongodb mssql mysql mysqlenterprise nats netflow netscout
      nginx o365 okta oracle osquery panw pensando postgresql proofpoint rabbitmq radware redis
      salesforce santa snort snyk sonicwall sophos squid suricata system threatintel tomcat traefik
      zeek zookeeper zoom zscaler""";

  /** People name their own pipelines after the Beat's version too, so the module must be known. */
  private static final Pattern BEATS_MODULE =
      Pattern.compile(
          String.join(
                  "|",
                  "filebeat-VERSION-(?:" + FILEBEAT_MODULES.replaceAll("\\s+", "|") + ")-[^-]+-.+",
                  "winlogbeat-VERSION-(?:routing|security|sysmon|powershell).*",
                  "auditbeat-VERSION-(?:system|auditd|file_integrity).*",
                  "packetbeat-VERSION-(?:routing|amqp|cassandra|dhcpv4|dns|flow|http|icmp|memcached"
                      + "|mongodb|mysql|nfs|pgsql|redis|sip|thrift|tls).*")
              .replace("VERSION", "\\d+\\.\\d+\\.\\d+"));

  private final String[] ignored;
  private final RateLimiter oncePerMinute = RateLimiter.create(1.0 / 60);

  Pipelines(IngestSettings settings) {
    this.ignored = settings.ignoredPipelines().toArray(String[]::new);
  }

  /** Whether it does no harm that this pipeline never runs. */
  public boolean mayBeIgnored(String name) {
    return name.isEmpty()
        || name.equals("_none")
        || BEATS_MODULE.matcher(name).matches()
        || PatternMatchUtils.simpleMatch(ignored, name);
  }

  /** Checks the pipelines in a request's query string. */
  public void check(HttpServletRequest request) {
    String[] names = request.getParameterValues("pipeline");
    for (int i = 0; names != null && i < names.length; i++) {
      check(names[i]);
    }
  }

  /** Refuses the request that names this pipeline, in a way that senders retry. */
  public void check(@Nullable String name) {
    if (name != null && !mayBeIgnored(name)) {
      String reason = neverRuns(name) + " Nothing was written.";
      // Few shippers show the answer to a request that they are going to send again.
      if (oncePerMinute.tryAcquire()) {
        LOG.warn("A request was refused. {}", reason);
      }
      throw ErrorCode.NOT_READY.error(reason);
    }
  }

  static String neverRuns(String name) {
    String quoted = StringUtils.abbreviate(name, MAX_QUOTED_NAME).replaceAll("\\p{Cntrl}", "?");
    return ("The pipeline \"%s\" would never run, so what it removes would be stored. Drop fields and"
            + " mask text with --redact, then list the pipeline in --ignore-pipelines.")
        .formatted(quoted);
  }
}
