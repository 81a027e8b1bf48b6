package org.siglake.jaeger;

import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/** What Jaeger's routes have in common. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@RequestMapping(method = RequestMethod.GET)
@ApiResponse(
    responseCode = "200",
    description = "As Jaeger answers",
    content = @Content(mediaType = MediaType.APPLICATION_JSON_VALUE))
@ApiResponse(
    responseCode = "default",
    description = "An error in Jaeger's form",
    content = @Content)
@interface JaegerRoute {
  @AliasFor(annotation = RequestMapping.class)
  String[] value();
}
