package org.siglake.openapi;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.servers.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.siglake.http.ErrorAnswers;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.springdoc.core.models.GroupedOpenApi;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.validation.Validator;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Has springdoc describe each port's routes, from the controllers themselves. */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration implements WebMvcConfigurer {
  private static final String ERROR = "Error";

  /** Spring MVC would otherwise start the validator that is there for springdoc's sake. */
  @Override
  public Validator getValidator() {
    return Validator.forInstanceOf(Object.class, (target, errors) -> {});
  }

  /** None of springdoc's beans is made until somebody asks for a description, and then all are. */
  @Bean
  static BeanFactoryPostProcessor describeOnDemand() {
    return beans -> {
      List<String> deferred = new ArrayList<>();
      for (String name : beans.getBeanDefinitionNames()) {
        BeanDefinition bean = beans.getBeanDefinition(name);
        String origin = bean.getBeanClassName() + " " + bean.getFactoryBeanName();
        if (origin.contains("org.springdoc.") || origin.contains("openApiConfiguration")) {
          bean.setLazyInit(true);
          deferred.add(name);
        }
      }
      for (String name : beans.getBeanNamesForType(OpenApiController.class, false, false)) {
        beans.getBeanDefinition(name).setDependsOn(deferred.toArray(String[]::new));
      }
    };
  }

  @Bean
  GroupedOpenApi ingestRoutes() {
    return routesOf(Port.INGEST).build();
  }

  @Bean
  GroupedOpenApi queryRoutes() {
    return routesOf(Port.QUERY).addOpenApiCustomizer(OpenApiConfiguration::addErrors).build();
  }

  /** Swagger has a mapper of its own, which has to name keys as ours does. */
  @Bean
  ModelResolver snakeCaseModels() {
    return new ModelResolver(
            Json31.mapper().copy().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE))
        .openapi31(true);
  }

  private static GroupedOpenApi.Builder routesOf(Port port) {
    String version = OpenApiConfiguration.class.getPackage().getImplementationVersion();
    Info info =
        new Info()
            .title("Siglake: the " + port.name().toLowerCase(Locale.ROOT) + " port")
            .version(requireNonNullElse(version, "development"));
    return GroupedOpenApi.builder()
        .group(port.name())
        .addOpenApiCustomizer(api -> api.info(info).servers(List.of(new Server().url("/"))))
        .addOpenApiMethodFilter(
            route -> {
              ServedOn servedOn = route.getDeclaringClass().getAnnotation(ServedOn.class);
              return servedOn != null && List.of(servedOn.value()).contains(port);
            });
  }

  private static void addErrors(OpenAPI api) {
    api.getComponents()
        .addSchemas(
            ERROR, ModelConverters.getInstance(true).read(ErrorAnswers.Body.class).get("Body"));
    Content json =
        new Content()
            .addMediaType("application/json", new MediaType().schema(new Schema<>().$ref(ERROR)));
    ApiResponse failure =
        new ApiResponse().description("What is wrong, and the way out").content(json);
    api.getPaths().values().stream()
        .flatMap(path -> path.readOperations().stream())
        .forEach(operation -> operation.getResponses().addApiResponse("default", failure));
  }
}
