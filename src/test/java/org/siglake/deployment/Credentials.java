package org.siglake.deployment;

import java.net.URI;
import org.siglake.testing.Services;

/** What an operator would keep secret, of the tests' Postgres and S3. */
record Credentials(String postgresPassword, String accessKey, String secretKey) {
  static Credentials of(Services services) {
    return new Credentials(
        URI.create(services.catalogUri()).getUserInfo().split(":", 2)[1],
        System.getProperty("aws.accessKeyId"),
        System.getProperty("aws.secretAccessKey"));
  }
}
