package org.siglake.storage.warehouse;

import java.time.Duration;
import org.siglake.errors.SiglakeException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds the client for a bucket. Its credentials come from the AWS SDK's default chain. */
final class S3Clients {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(15);
  private static final int CONNECTIONS = 128;

  private S3Clients() {}

  static S3Client open(WarehouseAddress.S3 address, ExecutionInterceptor interceptor) {
    S3ClientBuilder client =
        S3Client.builder()
            .region(region(address))
            .forcePathStyle(address.pathStyle())
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(SILENCE_TIMEOUT)
                    .maxConnections(CONNECTIONS))
            .overrideConfiguration(
                options ->
                    options
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy())
                        .addExecutionInterceptor(interceptor));
    if (address.endpoint() != null) {
      // Many stores other than Amazon's refuse the SDK's newer checksums.
      client
          .endpointOverride(address.endpoint())
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    }
    return client.build();
  }

  static Region region(WarehouseAddress.S3 address) {
    if (address.region() != null) {
      return Region.of(address.region());
    }
    if (address.endpoint() != null) {
      return SdkSystemSetting.AWS_REGION.getStringValue().map(Region::of).orElse(Region.US_EAST_1);
    }
    try {
      return new DefaultAwsRegionProviderChain().getRegion();
    } catch (SdkClientException e) {
      throw SiglakeException.invalid(
          "The region of %s is unknown. Give --s3-region.", address.uri());
    }
  }
}
