/** The ways to answer a planned statement, and what they ask of the embedded engine. */
@NullMarked
package org.siglake.sql.execution;

import org.jspecify.annotations.NullMarked;
