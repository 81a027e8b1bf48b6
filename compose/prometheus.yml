global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The rules select this name.
  - job_name: siglake
    static_configs:
      - targets: ["siglake:9100"]
