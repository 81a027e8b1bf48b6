/** The closed list of functions, and the other spellings that lead to them. */
@NullMarked
package org.siglake.sql.syntax.function;

import org.jspecify.annotations.NullMarked;
