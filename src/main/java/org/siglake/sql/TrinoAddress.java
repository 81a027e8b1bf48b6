package org.siglake.sql;

import java.net.URI;

/**
 * Where Trino is, and how it knows Siglake.
 *
 * @param catalog Trino's name for the catalog that holds Siglake's tables
 */
public record TrinoAddress(URI url, String catalog, String user) {}
