-- The files of the json suite, for DuckDB. The Parquet file comes last, since it marks the dataset as complete.
CREATE VIEW events AS FROM read_parquet($source) WHERE id < 200000;
COPY events TO '$directory/lines.jsonl';
COPY events TO '$directory/compressed.jsonl.gz';
COPY events TO '$directory/elements.json' (ARRAY true);
COPY (FROM events LIMIT 100) TO '$directory/small.jsonl';
COPY (SELECT id, site, url, tags, screen, extra, to_json(events)::VARCHAR AS doc FROM events)
    TO '$directory/documents.parquet' (ROW_GROUP_SIZE 25000);
