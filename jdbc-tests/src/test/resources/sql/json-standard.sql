SELECT JSON_VALUE(doc, '$.a' RETURNING int), JSON_VALUE(doc, 'lax $.a' RETURNING int DEFAULT 0 ON EMPTY DEFAULT -1 ON ERROR), JSON_VALUE(doc, '$.a' NULL ON EMPTY), JSON_VALUE(doc, '$.a' RETURNING json)
FROM (VALUES (1, '{"a": 5}'), (2, '{"a": "x"}'), (3, '{}'), (4, '{"a": [1]}'), (5, '{"a": null}'), (6, NULL)) t(id, doc) ORDER BY id
----
5 | 5 | 5 | 5
NULL | -1 | x | "x"
NULL | 0 | NULL | NULL
NULL | -1 | NULL | NULL
NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL

SELECT JSON_VALUE(doc, '$.a' ERROR ON EMPTY) FROM (VALUES (1, '{"a": 5}'), (2, '{"a": "x"}'), (3, '{}'), (4, '{"a": [1]}'), (5, '{"a": null}'), (6, NULL)) t(id, doc)
----
error 22023 $.a match

SELECT JSON_VALUE(doc, '$.a' ERROR ON ERROR) FROM (VALUES (1, '{"a": 5}'), (2, '{"a": "x"}'), (3, '{}'), (4, '{"a": [1]}'), (5, '{"a": null}'), (6, NULL)) t(id, doc)
----
error 22023 $.a array

SELECT JSON_VALUE('{"a": "x"}', '$.a' RETURNING date ERROR ON ERROR)
----
error 22018 'x'

SELECT JSON_QUERY(doc, '$.a[*]' WITH CONDITIONAL ARRAY WRAPPER EMPTY ARRAY ON EMPTY), JSON_QUERY(doc, '$.a[*]' WITH WRAPPER), JSON_QUERY(doc, '$.a[*]' RETURNING text WITHOUT WRAPPER EMPTY OBJECT ON ERROR)
FROM (VALUES (1, '{"a": ["x"]}'), (2, '{"a": [1, 2]}'), (3, '{}')) t(id, doc) ORDER BY id
----
"x" | ["x"] | "x"
[1, 2] | [1, 2] | {}
[] | NULL | NULL

SELECT JSON_QUERY('{}', '$.a' OMIT QUOTES)
----
error 42000 OMIT JSON_QUERY

# KEY and VALUE remain column names.
SELECT JSON_OBJECT(key VALUE value), JSON_OBJECT(KEY key VALUE -value, 'b' VALUE NULL), json_object(key, value), JSON_OBJECT('n': NULL, key: value ABSENT ON NULL RETURNING jsonb)
FROM (VALUES ('a', 1)) t(key, value)
----
{"a":1} | {"a":-1,"b":null} | {"a":1} | {"a": 1}

SELECT JSON_ARRAY(NULL, 1, NULL ABSENT ON NULL), JSON_ARRAY(NULL, 1 IS NULL NULL ON NULL), JSON_ARRAY('{}' FORMAT JSON, '{}')
----
[1] | [null,false] | [{},"{}"]

SELECT JSON_ARRAYAGG(v ORDER BY k DESC NULL ON NULL), JSON_ARRAYAGG(v ORDER BY k RETURNING jsonb), JSON_OBJECTAGG(k VALUE v), JSON_OBJECTAGG(KEY k VALUE v ABSENT ON NULL) FILTER (WHERE k > 'a')
FROM (VALUES ('a', 1), ('b', NULL), ('c', 3)) t(k, v)
----
[3,null,1] | [1, 3] | {"a":1,"b":null,"c":3} | {"c":3}

SELECT * FROM jsonb_to_record('{"id": "7", "tags": ["x"], "at": "2024-01-31"}') AS t(id int, tags text[], "at" date, price decimal(9, 2))
----
7 | ["x"] | 2024-01-31 | NULL

SELECT t.name FROM json_to_recordset('[{"name": "a"}, {}]') t(name text)
----
a
NULL

SELECT * FROM json_to_recordset('[{"n": "a"}]') AS t(n int)
----
error 22018 'a'

SELECT * FROM json_to_record('{}')
----
error 42601 alias types

SELECT * FROM sales AS t(id int)
----
error 42000 json_to_record

SELECT '{"a": 1}'::jsonb ? 'a'
----
error 42601 parameter ??

SELECT '{"a": 1}'::jsonb ?| ['a']
----
error 42601 parameter ??|
