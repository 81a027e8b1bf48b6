/** What a syntax tree is made of, and the tools that build and read one. */
@NamedInterface
@NullMarked
package org.siglake.sql.tree;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
