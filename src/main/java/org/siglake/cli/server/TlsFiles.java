package org.siglake.cli.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.settings.InvalidSettingException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;

/** The certificate and the key with which a server proves who it is. */
final class TlsFiles {
  private TlsFiles() {}

  static Optional<SslBundle> load(@Nullable Path certificate, @Nullable Path key) {
    if (certificate == null && key == null) {
      return Optional.empty();
    }
    if (certificate == null || key == null) {
      throw new InvalidSettingException("TLS needs both --tls-cert and --tls-key.");
    }
    try {
      List<X509Certificate> chain = PemContent.load(certificate).getCertificates();
      PrivateKey privateKey = requireNonNull(PemContent.load(key).getPrivateKey());
      if (!arePair(privateKey, chain.get(0).getPublicKey())) {
        throw new InvalidSettingException(
            "--tls-key is not the key of the first certificate in --tls-cert.");
      }
      return Optional.of(
          SslBundle.of(new PemSslStoreBundle(PemSslStore.of(chain, privateKey), null)));
    } catch (IOException | IllegalStateException e) {
      throw new InvalidSettingException("--tls-cert and --tls-key must be PEM files: " + e);
    }
  }

  /** With a wrong key the server would start, and then fail every handshake. */
  private static boolean arePair(PrivateKey secret, PublicKey published) {
    try {
      Signature signature =
          Signature.getInstance(
              switch (published.getAlgorithm()) {
                case "RSA" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> published.getAlgorithm();
              });
      signature.initSign(secret);
      byte[] signed = signature.sign();
      signature.initVerify(published);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
