package org.siglake.elastic;

/** Parts of Elasticsearch's paths. They start with any index name, so others need room. */
final class ElasticPaths {
  static final String PREFIX = "/api/v1/_elastic";

  /** The first segment of OTLP's paths, of the API description's and of Siglake's own. */
  private static final String OTHER_API = "(?:v[0-9]+(?:development)?|api|actuator)";

  /** An index in a path that has no fixed word to show that it is Elasticsearch's. */
  static final String INDEX = "/{index:(?!_|" + OTHER_API + "$).+}";

  /** A mapping type, which older senders put after the index. An underscore starts an operation. */
  static final String TYPE = "/{type:_doc|[^_].*}";

  /**
   * After the type {@code _doc}, a word with an underscore is an operation, whose body is no
   * document.
   */
  static final String ID = "/{id:(?!_[a-z_]+$).+}";

  private ElasticPaths() {}
}
