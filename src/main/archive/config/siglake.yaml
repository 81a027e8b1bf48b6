# For "siglake serve --config FILE". Each key is a flag without its dashes, and
# "siglake serve --help" lists them all.

data-dir: /var/lib/siglake
memory-limit: 2GiB

# Rows are kept for ever unless you say otherwise.
# default-retention: 30d
# max-stored-bytes: 100GiB

# Give each name that a shipper writes to an index, without being asked.
# auto-create-indexes: true

# It listens on loopback only. Turn tokens on before you change that.
# auth-tokens-file: /etc/siglake/tokens.json
# host: 0.0.0.0

# alertmanager-url: http://localhost:9093
