# Siglake on Postgres and S3, on one machine. See docs/deployment.md.
# It asks for no token, so every port is published on the loopback address alone.
name: siglake

x-postgres-password: &postgres-password ${POSTGRES_PASSWORD:-siglake-postgres}
x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: siglake
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:-siglake-s3-secret}

services:
  siglake:
    build: .
    image: siglake:0.1.0
    command: [serve]
    environment:
      <<: *s3-keys
      SIGLAKE_CATALOG_URI: postgres://siglake@postgres:5432/siglake
      SIGLAKE_CATALOG_PASSWORD: *postgres-password
      SIGLAKE_WAREHOUSE: s3://siglake/warehouse
      SIGLAKE_S3_ENDPOINT: http://s3:8333
      SIGLAKE_MEMORY_LIMIT: 2GiB
      SIGLAKE_TRINO_URL: http://trino:8080
    mem_limit: 2g
    ports:
      - 127.0.0.1:4317:4317
      - 127.0.0.1:8088:8088
      - 127.0.0.1:8089:8089
    volumes:
      - siglake:/data
    depends_on:
      postgres:
        condition: service_healthy
      s3:
        condition: service_healthy
    stop_grace_period: 90s
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: siglake
      POSTGRES_PASSWORD: *postgres-password
    healthcheck:
      # Over TCP, as the image first starts a server on a socket only to set the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=siglake]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.44
    command: [mini, -dir=/data, -ip=s3, -admin.ui=false, -webdav=false, -master.telemetry=false]
    environment:
      <<: *s3-keys
      S3_BUCKET: siglake
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://s3:8333/healthz"]
      interval: 2s
      retries: 30
    volumes:
      - s3:/data
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/files/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  # docker compose --profile trino up. It publishes no port, as it can read every tenant's tables.
  trino:
    image: trinodb/trino:434
    profiles: [trino]
    environment:
      <<: *s3-keys
      CATALOG_URL: jdbc:postgresql://postgres:5432/siglake
      POSTGRES_PASSWORD: *postgres-password
      WAREHOUSE: s3://siglake/warehouse
      S3_ENDPOINT: http://s3:8333
    mem_limit: 3g
    volumes:
      - ./compose/trino-catalog.properties:/etc/trino/catalog/siglake.properties:ro
    depends_on:
      - siglake
    restart: unless-stopped

volumes:
  siglake:
  postgres:
  s3:
  prometheus:
