SELECT s.trim().upper(), t.s.len(), l[1].lower(), 'a'.repeat(2), l.list_transform(x -> x || 'c').len(), pg_catalog.upper('b') FROM (SELECT ' a ' AS s, ['B'] AS l) AS t
----
A | 3 | b | aa | 1 | B

SELECT id.sum(), id.max() FILTER (id < 3), count(*) FILTER (id > 1), id.sum().max() OVER () FROM sales
----
15 | 2 | 4 | 15

SELECT missing.upper() FROM sales
----
error 42703 missing

# A table's name is its row, unless a column has that name.
SELECT t, to_json(t), (SELECT t), ROW(t.*, 3), (t).a, u, #2 FROM (SELECT 1 AS a, 'x' AS b) AS t, (SELECT 9 AS u) AS u
----
{"a":1,"b":"x"} | {"a":1,"b":"x"} | {"a":1,"b":"x"} | {"f1":1,"f2":"x","f3":3} | 1 | 9 | x

SELECT count(sales.*) FROM sales
----
error 42601 count(*)

SELECT #3 FROM (SELECT 1, 2)
----
error 42703 #3

SELECT l @> [1], [1, 7] <@ l, l && '{7,8}', 1 IN l, 7 NOT IN l FROM (VALUES ([1, 2]), ([1, 7]), ([]), (NULL)) AS t(l)
----
true | false | false | true | true
true | true | true | true | false
false | false | false | false | true
NULL | NULL | NULL | NULL | NULL

SELECT 'b' IN 'abc', 1 IN MAP {1: 2}, 1 IN [], 3 IN [1, NULL], 2 IN [x + 1 FOR x IN [1]]
----
true | true | false | NULL | true

SELECT 1 IN 2
----
error 42804 IN list INTEGER

SELECT s LIKE ANY (p), s LIKE ALL (p), s NOT LIKE ALL (p), s NOT LIKE ANY (p), upper(s) ILIKE ANY (p) FROM (VALUES ('ab', ['a%', 'x']), ('ab', ['x', NULL]), ('ab', []), (NULL, ['a'])) AS t(s, p)
----
true | false | false | true | true
NULL | false | NULL | true | NULL
false | true | true | false | false
NULL | NULL | NULL | NULL | NULL

SELECT s LIKE ANY ('x', 'a%'), s LIKE ALL (ARRAY['a%', '%c']), s LIKE ANY ('{x,a_}'), s LIKE ANY (SELECT 'a%'), s ~ ALL (['^a', 'b$']), s LIKE ANY ('a!b', 'x') ESCAPE '!' FROM (VALUES ('ab'), ('c')) AS t(s)
----
true | false | true | true | true | true
false | false | false | false | false | false

# The left operand has one value for all patterns.
SELECT bool_and((random() < 0.5)::text LIKE ANY ('true', 'false')) FROM range(200)
----
true

SELECT 'ab' ^@ 'a', 'ab' ~~ 'a%', 'ab' !~~ 'a%', 'ab' ~~* 'A%', 'ab' !~~* 'A%', 'a.c' GLOB '[a-b].?', 'abc' GLOB '[!a]*', 'a*' ~~~ 'a\*', 'abc' GLOB 'a.c'
----
true | true | false | true | false | true | false | true | false

SELECT ~5, @ -3, 5!, 5 # 1, 1 NOT NULL, 0x1F, 0o17, 0b101
----
-6 | 3 | 120 | 4 | true | 31 | 15 | 5

SELECT '[1]' IS JSON, 'x' IS JSON, '[1]' IS JSON ARRAY, 'x' IS NOT JSON OBJECT, '1' IS JSON SCALAR, NULL IS JSON
----
true | false | true | true | true | NULL

# A period includes its start and not its end, and its bounds may be in either order.
SELECT (a, b) OVERLAPS (DATE '2024-01-10', INTERVAL 10 DAY)
FROM (VALUES (DATE '2024-01-01', DATE '2024-01-10'), ('2024-01-11', '2024-01-01'), ('2024-01-10', '2024-01-10'), ('2024-01-15', NULL), ('2024-01-01', NULL)) AS t(a, b)
----
false
true
true
true
NULL

SELECT floor(t TO MONTH), ceil(t TO DAY), ceil(t TO QUARTER) FROM (VALUES (TIMESTAMP '2024-02-03 04:05:06'), ('2024-04-01')) AS v(t)
----
2024-02-01 00:00:00 | 2024-02-04 00:00:00 | 2024-04-01 00:00:00
2024-04-01 00:00:00 | 2024-04-01 00:00:00 | 2024-04-01 00:00:00

SELECT lpad('a', fill => 'x', length := 3), struct_pack(id, b := 2) FROM sales WHERE id = 1
----
xxa | {"id":1,"b":2}

SELECT round(1.25, places => 1)
----
error 42601 places digits

SELECT lpad(fill => 'x', 'a')
----
error 42601 positional

SELECT lpad('a', fill => 'x')
----
error 42601 length

# A volatile key of an aggregate's ORDER BY has the value of the argument that it repeats.
SELECT l = list_sort(l) FROM (SELECT list(DISTINCT floor(random() * 1000) ORDER BY floor(random() * 1000)) AS l FROM range(50))
----
true

SELECT bool_and(l = list_sort(l)) FROM (SELECT list(random() ORDER BY random()) OVER () AS l FROM range(50))
----
true

SELECT 1 IN (), NULL NOT IN (), 1 IN (1, 2)::int, 1 NOT IN (SELECT 1)::int, 'a' NOT GLOB 'b*', true = 1, 0 <> false, 1_000.5, INTERVAL 2 DECADES = INTERVAL 20 YEAR
----
false | true | 1 | 0 | true | true | false | 1000.5 | true

SELECT true = 2
----
error 42804 BOOLEAN INTEGER

SELECT s GLOB 'a_*', s GLOB 'a?%', s GLOB '[]a]*', s GLOB '[!]]_?', s GLOB s FROM (VALUES ('a_%'), ('abc'), (']')) AS t(s)
----
true | true | true | true | true
false | false | true | false | true
false | false | true | false | true

SELECT 'ABCDEFGHIJKLMNOPQRSTUVWXYZ@[' COLLATE NOCASE = 'abcdefghijklmnopqrstuvwxyz@[', '@[@[@[@[' COLLATE NOCASE = '`{`{`{`{'
----
true | false
