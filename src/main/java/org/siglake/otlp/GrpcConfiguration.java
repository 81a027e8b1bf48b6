package org.siglake.otlp;

import io.grpc.Decompressor;
import io.grpc.DecompressorRegistry;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.InputStream;
import org.siglake.http.SlowClients;
import org.siglake.ingest.IngestService;
import org.siglake.ingest.http.ContentCoding;
import org.siglake.platform.Roles;
import org.siglake.security.Authorizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.grpc.server.ServerBuilderCustomizer;

@Configuration(proxyBeanMethods = false)
@Profile(Roles.INGEST)
class GrpcConfiguration {
  @Bean
  OtlpGrpcService logsService(OtlpIngest otlp, Authorizer authorizer) {
    return new OtlpGrpcService(Signal.LOGS, otlp, authorizer);
  }

  @Bean
  OtlpGrpcService traceService(OtlpIngest otlp, Authorizer authorizer) {
    return new OtlpGrpcService(Signal.TRACES, otlp, authorizer);
  }

  @Bean
  ServerBuilderCustomizer<NettyServerBuilder> arrivals(
      IngestService service, SlowClients slowClients) {
    return server ->
        server.addStreamTracerFactory(
            new ServerStreamTracer.Factory() {
              @Override
              public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                return new GrpcArrival(service, slowClients);
              }
            });
  }

  /** gRPC takes the same compressions as HTTP. */
  @Bean
  DecompressorRegistry decompressors() {
    DecompressorRegistry registry = DecompressorRegistry.getDefaultInstance();
    for (ContentCoding coding : ContentCoding.values()) {
      registry = registry.with(new CodingDecompressor(coding), true);
    }
    return registry;
  }

  private record CodingDecompressor(ContentCoding coding) implements Decompressor {
    @Override
    public String getMessageEncoding() {
      return coding.toString();
    }

    @Override
    public InputStream decompress(InputStream compressed) throws IOException {
      return coding.decode(compressed);
    }
  }
}
