-- one column of lines
SELECT sum(millis) FROM lines
-- many columns of lines
SELECT max(user_id), max(seen_at), max(joined_on), max(url), max(phrase), sum(score), max(body), max(extra), sum(len(tags)), max(screen.kind) FROM lines
-- array
SELECT browser, count(*), sum(price) FROM elements GROUP BY 1 ORDER BY 1
-- gzip
SELECT browser, count(*), sum(price) FROM compressed GROUP BY 1 ORDER BY 1
-- small file
SELECT browser, count(*), sum(price) FROM small GROUP BY 1 ORDER BY 1
-- small documents
SELECT json_extract_string(extra, '$.tag'), count(*) FROM small GROUP BY 1 ORDER BY 1
-- extract
SELECT doc->>'$.screen.kind', count(*) FROM documents GROUP BY 1 ORDER BY 1
-- wildcard
SELECT sum(len(json_extract(doc, '$.tags[*]'))) FROM documents
-- json_valid
SELECT count(*) FROM documents WHERE json_valid(doc)
-- from_json
SELECT sum(d.site), max(d.screen.kind) FROM (SELECT from_json(doc, '{"site": "INT", "screen": {"kind": "VARCHAR"}}') AS d FROM documents)
-- json_each
SELECT key, max(value::VARCHAR) FROM documents, json_each(extra) GROUP BY 1 ORDER BY 1
-- constructors
SELECT sum(length(json_object('id', id, 'url', url, 'tags', tags, 'screen', screen))) FROM documents
-- aggregate
SELECT sum(length(j)) FROM (SELECT json_group_array(screen) AS j FROM documents GROUP BY site)
-- json_contains
SELECT count(*) FROM documents WHERE json_contains(doc, '{"kind": "shop"}')
-- json_merge_patch
SELECT sum(length(json_merge_patch(extra, '{"n": null, "seen": true}'))) FROM documents
-- three paths
SELECT max(doc->>'$.url'), max(doc->>'$.browser'), sum((doc->>'$.screen.x')::INTEGER)::DOUBLE FROM documents
-- json_each of distinct documents
SELECT key, count(*) FROM documents, json_each(doc) WHERE documents.id < 50000 GROUP BY 1 ORDER BY 1
-- json_merge_patch of distinct documents
SELECT sum(length(json_merge_patch(doc, '{"price": null, "balance": null, "screen": {"seen": true}}'))) FROM documents
-- json_structure
SELECT count(DISTINCT json_structure(doc)) FROM documents
-- read_blob
SELECT sum(octet_length(content))::DOUBLE FROM read_blob('compressed.jsonl.gz')
-- small read_text
SELECT length(content) FROM read_text('small.jsonl')
-- small glob
SELECT count(*) FROM glob('*.json*')
