/** Elasticsearch's pipelines and lifecycles, none of which runs here. */
@NullMarked
package org.siglake.elastic.setup;

import org.jspecify.annotations.NullMarked;
