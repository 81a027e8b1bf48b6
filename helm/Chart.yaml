apiVersion: v2
name: siglake
description: "A log store: OTLP and Elasticsearch bulk in, SQL out, Iceberg tables at rest."
type: application
version: 0.2.0
appVersion: 0.2.0
