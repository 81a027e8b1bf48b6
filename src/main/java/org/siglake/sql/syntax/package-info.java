/** From SQL text to a syntax tree that holds only the functions and the syntax on our lists. */
@NullMarked
package org.siglake.sql.syntax;

import org.jspecify.annotations.NullMarked;
