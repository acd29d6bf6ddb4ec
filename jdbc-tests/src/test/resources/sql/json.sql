# A subscript of JSON counts from 0.
SELECT ('[10, 20, 30]'::jsonb)[1], ('[10, 20, 30]'::jsonb)[-1], ('[10]'::jsonb)[-2], ('{"a": {"b": 1}}'::jsonb)['a']['b'], ('{"a": {"b": 1}}'::json).a.b, ('{"1": 5}'::jsonb)[1], ('[10, 20]'::jsonb)['1']
----
20 | 30 | NULL | 1 | 1 | 5 | 20

SELECT json_extract('{"a":{"b":7}}', '/a/b'), json_extract('{"a/b":[1,2]}', '/a~1b/1'), json_extract('{"m~n":3}', '/m~0n'), json_extract('{"0":5}', '/0'), json_extract('[1,2]', '/01'), json_extract('{"":5}', ''), json_extract('[[1],[2,3]]', '$[#-1][0]')
----
7 | 2 | 3 | 5 | NULL | {"":5} | 2

SELECT '{"$ref": 1}'->'$ref', '{"/a": 1, "a": 2}'->'/a', '{"a": 2}'->'/a', '{"a": 1, "a": 2}'->'a', json_extract('{"a": 1, "a": 2}', 'a'), json_extract_path_text('{"a":[6,7]}', 'a', '1'), json_exists('{}', NULL)
----
1 | 1 | 2 | 2 | 1 | 7 | NULL

SELECT json_extract('{"a":1', '$.a')
----
error 22018 JSON

# JSON is embedded in JSON, and text is quoted.
SELECT json_object('p', '{"a": {"b": 1}}'::json->'a', 'q', '[1]'), json_array('[1, "a b"]'::json, to_json('x')), to_json({'k': ['{}'::json]}), json_object('p', coalesce(NULL::json, '{}')), coalesce(NULL::json, 'none')
----
{"p":{"b":1},"q":"[1]"} | [[1,"a b"],"x"] | {"k":[{}]} | {"p":{}} | none

SELECT json_agg(json_object('id', id) ORDER BY id) FROM sales WHERE id < 3
----
[{"id":1},{"id":2}]

SELECT json_build_object(NULL, 1)
----
error 22023 key

SELECT json_build_object(1.50, 1, TIMESTAMP '2020-01-01 10:00', 3), '{"a":1,"b":1}'::jsonb || '{"b":2}', '[1]'::jsonb || '2'::jsonb, typeof(to_json(1))
----
{"1.50":1,"2020-01-01T10:00:00":3} | {"a": 1, "b": 2} | [1, 2] | JSON

SELECT TRY_CAST('{"a":' AS json), '{"a":  1}'::json, '"5"'::json::int, 'null'::json::int, '"a"'::json::text, DATE '2020-01-01'::json, '{"b":1, "a":2}'::json::variant, '[1,"a"]'::json::json[], '{"A": 1}'::json::struct(a int)
----
NULL | {"a":  1} | 5 | NULL | "a" | "2020-01-01" | {"a":2,"b":1} | [1,"a"] | {"a":1}

SELECT '{"a":'::json
----
error 22018 JSON

SELECT json_type(j), json_typeof(j) FROM (VALUES ('{}'), ('"a"'), ('1'), ('-1'), ('1.0'), ('18446744073709551616'), ('null')) AS t(j)
----
OBJECT | object
VARCHAR | string
UBIGINT | number
BIGINT | number
DOUBLE | number
DOUBLE | number
NULL | null

SELECT json_valid(repeat('1', 2000)), json_valid('1 2')
----
true | false

SELECT json_valid(repeat('[', 2000) || repeat(']', 2000))
----
error 54000 nesting

# json_value returns only scalars.
SELECT json_value('{"a": {"b": "x"}, "n": [1, 2], "z": null}', path) FROM (VALUES ('$.a.b'), ('$.n[1]'), ('$.n'), ('$.z'), ('$.missing')) AS t(path)
----
x
2
NULL
NULL
NULL

SELECT json('{ "a" : [1, 2] }')
----
{"a":[1,2]}

SELECT json('{')
----
error 22018 JSON

# JSONB has one spelling of keys and whitespace, and compares numbers by value.
SELECT '{"bb":1, "c":[1.50,1e2], "bb":"\u00e9"}'::jsonb, '{"a":1,"b":2.0}'::jsonb = '{"b": 2, "a": 1}', '{"a":1}'::jsonb = '{ "a":1 }'::json, '[1,2]'::jsonb = '[2,1]', '1'::jsonb = '"1"', '10'::jsonb > '9', '{"a":1}'::json = '{"a": 1}'::json, typeof('{}'::jsonb -> 'a')
----
{"c": [1.50, 100], "bb": "é"} | true | true | false | false | true | false | JSONB

SELECT count(DISTINCT j), count(*) FILTER (WHERE j IN ('{"b":2,"a":1}', '5')), count(*) FILTER (WHERE j = '{"b":2,"a":1}'), count(*) FILTER (WHERE j <> '{"b":2,"a":1}'), count(*) FILTER (WHERE j LIKE '%"c"%'), max(j -> 'a') FROM (SELECT t::jsonb AS j FROM (VALUES ('{"a":1,"b":2}'), ('{"b":2.0, "a":1}'), ('{"a":10,"c":1}'), ('{"a":9}')) AS v(t))
----
3 | 2 | 2 | 2 | 1 | 10

SELECT count(*) FROM (VALUES ('{"a":1.0}'::jsonb), ('[]'::jsonb)) AS l(j) JOIN (VALUES ('{ "a":1 }'::jsonb), ('{}'::jsonb)) AS r(j) ON l.j = r.j
----
1

SELECT '"a"'::jsonb::text, 'null'::jsonb, 'null'::jsonb IS NULL, ('{"n": 5}'::jsonb -> 'n')::int, [1, 2]::jsonb, '{"b":1,"aa":2}'::jsonb::variant, to_jsonb('x'), json_array('{"a": 1}'::jsonb), coalesce(NULL::jsonb, '{"a":1}'), TRY_CAST('{' AS jsonb), '{"a":1}'::jsonb || 'x'
----
"a" | null | false | 5 | [1, 2] | {"aa":2,"b":1} | "x" | [{"a":1}] | {"a": 1} | NULL | {"a": 1}x

SELECT '[1,"a",2]'::jsonb - 0, '[1,"a"]'::jsonb - 'a', '{"a":1,"b":2,"c":3}'::jsonb - ['a', 'c'], jsonb_set('[1]', '{5}', '2'), jsonb_set('[1]', '{-5}', '2'), jsonb_set('{}', '{a,b}', '1'), jsonb_set('{}', '{a}', '1', false), jsonb_insert('[1,2]', '{0}', '9', true), json_set('[1]', '$[5]', 2)
----
["a", 2] | [1] | {"b": 2} | [1, 2] | [2, 1] | {} | {} | [1, 9, 2] | [1]

SELECT '[1,[2]]'::jsonb @> '1', '[1,[2]]'::jsonb @> '[2]', '[1,[2,3]]'::jsonb @> '[[3]]', '{"a":{"b":1}}'::jsonb @> '{"b":1}', '{"a":[1]}'::jsonb @> '{"a":1}', '{}' <@ '{"a":1}'::jsonb, json_contains('{"a":{"b":1}}', '{"b":1}')
----
true | false | true | false | false | true | true

# Wildcards list their matches, level by level.
SELECT json_extract(j, '$..b'), json_extract(j, '$.**'), json_extract(j, '$.x[*]'), json_type(j, '$.a[*]'), json_extract(j, '$.a[#-1].*'), json_exists(j, ['a', 'c']), j::json #> '{a,-1,b}', j::json #>> '{}' FROM (VALUES ('{"a":[1,{"b":2}],"b":3}')) AS t(j)
----
[3,2] | [[1,{"b":2}],3,1,{"b":2},2] | [] | ["UBIGINT","OBJECT"] | [2] | [true,false] | 2 | {"a":[1,{"b":2}],"b":3}

SELECT json_extract('[1]', path) FROM (VALUES ('$[0]'), ('$[*]')) AS t(path)
----
error 22023 wildcard

SELECT jsonb_path_exists('{"a":1}', '$.a ? (@ > 5)')
----
error 22023 not a JSON path

SELECT * FROM json_tree('{"a":[1,{"b c":null}],"d":"x"}')
----
NULL | {"a":[1,{"b c":null}],"d":"x"} | OBJECT | NULL | 0 | NULL | $ | $
a | [1,{"b c":null}] | ARRAY | NULL | 2 | 0 | $.a | $
0 | 1 | UBIGINT | 1 | 3 | 2 | $.a[0] | $.a
1 | {"b c":null} | OBJECT | NULL | 4 | 2 | $.a[1] | $.a
b c | null | NULL | NULL | 6 | 4 | $.a[1]."b c" | $.a[1]
d | "x" | VARCHAR | "x" | 8 | 0 | $.d | $

SELECT n, json_each.* FROM (VALUES (1, '{"z":[0],"a":[1,{"b":2}]}'), (2, NULL), (3, '{"a":5}'), (4, '{}')) AS t(n, j), json_each(t.j, '$.a') ORDER BY n, id
----
1 | 0 | 1 | UBIGINT | 1 | 6 | NULL | $.a[0] | $.a
1 | 1 | {"b":2} | OBJECT | NULL | 7 | NULL | $.a[1] | $.a
3 | NULL | 5 | UBIGINT | 5 | 2 | NULL | $.a | $.a

SELECT n, k, v FROM (VALUES (1, '{"a":"x"}'), (2, '{}')) AS t(n, j) LEFT JOIN LATERAL json_each_text(j) AS e(k, v) ON true ORDER BY n
----
1 | a | x
2 | NULL | NULL

SELECT * FROM json_array_elements('{}')
----
error 22023 takes a JSON array

SELECT from_json(j, '{"a":"INTEGER","b":["DATE"],"c":"VARCHAR","d":"JSON","e":{"f":"DECIMAL(3,1)"}}') FROM (VALUES ('{"a":"x","b":["2024-01-31",[]],"c":5,"d":{"k": 1},"e":{"f":1.25}}'), ('[1]'), (NULL)) AS t(j)
----
{"a":null,"b":["2024-01-31",null],"c":"5","d":{"k":1},"e":{"f":1.3}}
NULL
NULL

SELECT from_json_strict('{"a":"x"}', '{"a":"INT"}')
----
error 22018 x

SELECT from_json('{"a":', '{"a":"INT"}')
----
error 22018 not valid JSON

SELECT TRY_CAST(j AS struct(a int[], m map(int, text))) FROM (VALUES ('{"a":[1,"x"],"m":{"1":"a","01":"b"}}'), ('{"a":[1,2'), ('{"m":{"2":[1]},"a":[]}')) AS t(j)
----
{"a":[1,null],"m":null}
NULL
{"a":[],"m":{"2":"[1]"}}

SELECT json_merge_patch('{"a":1,"b":2,"c":{"x":1}}', '{"a":3,"c":{"y":null},"d":{"z":null}}'), json_merge_patch(NULL, '{"a":1}'), json_merge_patch('{}', NULL), json_merge_patch('1', '{"a":1}', '{"b":1}'), json_structure('{"a":[1,-2,null],"b":[1,"x"],"c":[{"x":1},{"y":2.0}],"d":[],"e":{}}')
----
{"b":2,"a":3,"c":{"x":1},"d":{}} | {"a":1} | NULL | {"a":1,"b":1} | {"a":["HUGEINT"],"b":["JSON"],"c":[{"x":"UBIGINT","y":"DOUBLE"}],"d":["NULL"],"e":"JSON"}

SELECT json_object_agg(k, v ORDER BY k DESC), jsonb_object_agg(k, v), json_arrayagg(v), json_group_array(v) FILTER (WHERE false) FROM (VALUES ('a"', 1), ('b', NULL)) AS t(k, v)
----
{"b":null,"a\"":1} | {"b": null, "a\"": 1} | [1] | NULL

# NULL is not a document, in comparisons and in sorting.
SELECT j, j = '1', j <> '1', j::variant <> 1::variant, j IS DISTINCT FROM '1' FROM (VALUES ('1.0'::jsonb), (NULL), ('2'::jsonb)) AS t(j) ORDER BY j DESC
----
2 | false | true | true | true
1.0 | true | false | false | false
NULL | NULL | NULL | NULL | true

# Keys are predicted from the previous row, and strings are searched for escapes a word at a time.
SELECT j->>'a', to_json(j->>'s') FROM (VALUES ('{"a":1,"s":"éééé\"éééé\\12345678\n", "padding":"the prefix needs some bytes after it"}'), ('{"s":"12345678é\t","a":2}'), ('{"ab":3,"a" :4}'), ('{"a":5,"a":6}'), ('{"\u0061":7}')) AS t(j)
----
1 | "éééé\"éééé\\12345678\n"
2 | "12345678é\t"
4 | NULL
6 | NULL
7 | NULL

SELECT '["a",1,"b","a",["a"],"1"]'::jsonb - ['a', NULL, '1', 'a'], json_array_length(to_jsonb(list_transform(range(50000), i -> 'k' || i)) - list_transform(range(3, 50000), i -> 'k' || i))
----
[1, "b", ["a"]] | 3
