package org.siglake.platform;

/** The jobs a process can take on. Each is a Spring profile, and {@code serve} runs them all. */
public final class Roles {
  public static final String INGEST = "ingest";
  public static final String COMPACTOR = "compactor";
  public static final String QUERY = "query";

  private Roles() {}
}
