/** What the protocols of ingest share of HTTP: bodies, their codings, and timing. */
@NamedInterface
@NullMarked
package org.siglake.ingest.http;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
