package org.siglake.table;

/** One config of one table. Another table of the same name never shares it. */
public record ConfigVersion(String tableUuid, long number) {}
