/** What the search functions and {@code attr_get} mean, in plain Java. */
@NullMarked
package org.siglake.sql.text;

import org.jspecify.annotations.NullMarked;
