package org.siglake.storage.warehouse;

import java.time.Instant;

/** A file that a listing of the warehouse has found. */
public record ListedFile(WarehouseKey key, long bytes, Instant modified) {}
