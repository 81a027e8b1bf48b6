package org.siglake.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** How a server proves who it is. */
final class TlsOptions {
  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Speak TLS, with this PEM certificate chain.")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its private key, as PEM without a password.")
  private @Nullable Path key;

  Optional<SslBundle> bundle(CommandLine command) {
    if (certificate == null && key == null) {
      return Optional.empty();
    }
    if (certificate == null || key == null) {
      throw new ParameterException(command, "TLS needs both --tls-cert and --tls-key.");
    }
    try {
      PemSslStore store =
          PemSslStore.of(
              PemContent.load(certificate).getCertificates(), PemContent.load(key).getPrivateKey());
      return Optional.of(SslBundle.of(new PemSslStoreBundle(store, null)));
    } catch (IOException | IllegalStateException e) {
      throw new ParameterException(command, "--tls-cert and --tls-key must be PEM files: " + e, e);
    }
  }
}
