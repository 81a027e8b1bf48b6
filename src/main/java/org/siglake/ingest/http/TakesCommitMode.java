package org.siglake.ingest.http;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.siglake.ingest.CommitMode;
import org.siglake.ingest.IdempotencyKey;

/** Describes, in OpenAPI, how a request asks for its {@link CommitMode} and names itself. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Parameter(
    name = CommitMode.PARAMETER,
    in = ParameterIn.QUERY,
    schema = @Schema(allowableValues = {"auto", "wait_for", "force"}))
@Parameter(
    name = IdempotencyKey.HEADER,
    in = ParameterIn.HEADER,
    description = "A request that repeats it adds nothing",
    schema = @Schema(type = "string"))
public @interface TakesCommitMode {}
