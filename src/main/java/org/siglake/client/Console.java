package org.siglake.client;

import java.io.InputStream;
import java.io.PrintWriter;

/**
 * The streams of a command.
 *
 * @param progress where a progress bar is drawn, and nowhere unless that is a terminal
 */
public record Console(InputStream in, PrintWriter out, PrintWriter err, PrintWriter progress) {}
