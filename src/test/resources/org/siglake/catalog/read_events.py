"""Prints the rows of default.events that pass a filter, as JSON. Usage: CATALOG_URL FILTER"""

import json
import sys

from pyiceberg.catalog.rest import RestCatalog

catalog = RestCatalog("siglake", uri=sys.argv[1], **{"s3.region": "us-east-1"})
rows = catalog.load_table("default.events").scan(row_filter=sys.argv[2]).to_arrow().to_pylist()
json.dump(rows, sys.stdout, default=lambda time: time.strftime("%Y-%m-%dT%H:%M:%S.%fZ"))
