package org.siglake.elastic;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes, in OpenAPI, the parameters and the refusals of each route that takes documents. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Parameter(
    name = "type",
    in = ParameterIn.PATH,
    description = "Ignored",
    schema = @Schema(type = "string"))
@ApiResponse(
    responseCode = "400",
    description = "The body, or the index that it is for, is invalid",
    content = @Content(schema = @Schema(implementation = ElasticError.Body.class)))
@ApiResponse(
    responseCode = "413",
    description = "The body is over its limit",
    content = @Content(schema = @Schema(implementation = ElasticError.Body.class)))
@ApiResponse(
    responseCode = "429",
    description = "Nothing was written; send it again",
    content = @Content(schema = @Schema(implementation = ElasticError.Body.class)))
@interface TakesDocuments {}
