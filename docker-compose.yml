# Siglake on one machine, with its catalog in Postgres. See docs/deployment.md.
# It asks for no token, so every port is published on the loopback address alone.
name: siglake

x-postgres-password: &postgres-password ${POSTGRES_PASSWORD:-siglake-postgres}

services:
  siglake:
    build: .
    image: siglake:0.2.0
    command: [serve]
    environment:
      SIGLAKE_CATALOG_URI: postgres://siglake@postgres:5432/siglake
      SIGLAKE_CATALOG_PASSWORD: *postgres-password
      SIGLAKE_MEMORY_LIMIT: 2GiB
    mem_limit: 2g
    ports:
      - 127.0.0.1:4317:4317
      - 127.0.0.1:4318:4318
      - 127.0.0.1:8088:8088
      - 127.0.0.1:8089:8089
    volumes:
      - siglake:/data
    depends_on:
      postgres:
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

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/files/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  # docker compose --profile grafana up. Log in as admin.
  grafana:
    image: grafana/grafana:12.3.0
    profiles: [grafana]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-admin}
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./compose/grafana-sources.yml:/etc/grafana/provisioning/datasources/siglake.yml:ro
      - grafana:/var/lib/grafana
    depends_on: [siglake]
    restart: unless-stopped

volumes:
  grafana:
  siglake:
  postgres:
  prometheus:
