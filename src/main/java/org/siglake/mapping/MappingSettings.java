package org.siglake.mapping;

/**
 * What holds for the mappings of all indexes.
 *
 * @param enforcesStrict whether the strict mode rejects a document, rather than only count it
 */
public record MappingSettings(boolean enforcesStrict) {}
