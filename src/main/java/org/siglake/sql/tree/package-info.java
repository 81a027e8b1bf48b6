/** What a syntax tree is made of, and the tools that build and read one. */
@NullMarked
package org.siglake.sql.tree;

import org.jspecify.annotations.NullMarked;
