package org.siglake.mapping.frame;

/**
 * The id that a sender gave a document.
 *
 * @param mustBeNew whether any earlier document of this id makes it a repeat, as for {@code
 *     create}, and not only one with the same content
 */
public record DocumentId(String value, boolean mustBeNew) {}
