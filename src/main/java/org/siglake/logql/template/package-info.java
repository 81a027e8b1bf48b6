/** Go's text templates, as line_format and label_format take them. */
@NullMarked
package org.siglake.logql.template;

import org.jspecify.annotations.NullMarked;
