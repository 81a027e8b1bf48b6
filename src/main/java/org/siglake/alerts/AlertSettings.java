package org.siglake.alerts;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.Roles;
import org.siglake.settings.Flag;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.convert.converter.Converter;

/** Where alerts go. Only the operator names an address. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy(Roles.QUERY)
public record AlertSettings(
    @Name("alertmanager-url")
        @DefaultValue
        @Flag(
            help = "Send alerts to this Alertmanager. Name each member of a cluster.",
            label = "URL",
            converter = HttpUrl.class)
        List<URI> alertmanagers,
    @Name("alert-webhook-url")
        @DefaultValue
        @Flag(
            help = "Post each alert here when it fires, and when it resolves.",
            label = "URL",
            converter = HttpUrl.class)
        List<URI> webhooks) {

  /** Without the URLs, which may hold secrets. */
  @Override
  public String toString() {
    return "AlertSettings";
  }

  static final class HttpUrl implements Converter<String, URI> {
    @Override
    public URI convert(String text) {
      String rule = "it must be an http or https URL with a host";
      try {
        URI url = new URI(text.strip());
        if (url.getHost() == null || !text.strip().matches("https?://.*")) {
          throw SiglakeException.invalid(rule);
        }
        return url;
      } catch (URISyntaxException quotesTheUrl) {
        throw SiglakeException.invalid(rule);
      }
    }
  }
}
