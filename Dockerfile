# The jar has native libraries for each supported platform, so it is built once, on the builder's own.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-21 AS build
WORKDIR /build
COPY pom.xml .
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress package -Dmaven.test.skip=true -Dassembly.skipAssembly

# Not Alpine: DuckDB's library needs glibc.
FROM eclipse-temurin:21-jre-noble
RUN groupadd --gid 10001 siglake \
    && useradd --uid 10001 --gid siglake --no-create-home siglake \
    && install -d -o siglake -g siglake /data /wal
COPY --from=build /build/target/siglake.jar /opt/siglake/siglake.jar
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV SIGLAKE_HOST=0.0.0.0
ENV SIGLAKE_DATA_DIR=/data
VOLUME /data
EXPOSE 4317 4318 8088 8089 9100 9101 9105
ENTRYPOINT ["java", "-jar", "/opt/siglake/siglake.jar"]
CMD ["serve"]
