/** What the protocols that read share of HTTP: to notice that a client has left. */
@NamedInterface
@NullMarked
package org.siglake.query.http;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
