SELECT 'a' = 'A' COLLATE NOCASE, 'é' COLLATE NOACCENT = 'e', 'É' COLLATE NOACCENT = 'e', 'É' COLLATE nocase.noaccent = 'e', 'a' COLLATE "C" = 'A', 'a' COLLATE NOCASE < 'B', '[' COLLATE NOCASE = '{', '@' COLLATE NOCASE = '`'
----
true | true | false | true | false | true | false | false

# The collation passes through a common table and through functions.
WITH t(id, s) AS (VALUES (1, 'Ab'), (2, 'aB'), (3, NULL), (4, 'B'), (5, 'Éa'), (6, 'éA'), (7, 'ea')), c AS (SELECT id, s COLLATE NOCASE AS s FROM t)
SELECT count(*) FILTER (s = 'AB'), count(*) FILTER (s IN ('ab', 'b')), count(*) FILTER (s LIKE 'A%'), count(*) FILTER (trim(s) || 'X' = 'éax'), count(*) FILTER (s = ANY (['b'])), count(*) FILTER (greatest(s, 'a0') = 'A0') FROM c
----
2 | 3 | 2 | 2 | 1 | 1

WITH t(id, s) AS (VALUES (1, 'Ab'), (2, 'aB'), (3, NULL), (4, 'B'), (5, 'Éa'), (6, 'éA'), (7, 'ea')), c AS (SELECT id, s COLLATE NOCASE AS s FROM t)
SELECT list(id ORDER BY s, id), count(DISTINCT s), lower(min(s)), len(string_agg(DISTINCT s, '')), (SELECT list(id) FROM (SELECT id FROM c ORDER BY s DESC, id LIMIT 3)) FROM c
----
[1,2,4,7,5,6,3] | 4 | ab | 7 | [5,6,7]

WITH t(id, s) AS (VALUES (1, 'Ab'), (2, 'aB'), (3, NULL), (4, 'B'), (5, 'Éa'), (6, 'éA'), (7, 'ea')), c AS (SELECT id, s COLLATE NOCASE AS s FROM t)
SELECT list(id ORDER BY id) FROM t GROUP BY s COLLATE NOCASE.NOACCENT ORDER BY 1
----
[1,2]
[3]
[4]
[5,6,7]

WITH t(id, s) AS (VALUES (1, 'Ab'), (2, 'aB'), (3, NULL), (4, 'B'), (5, 'Éa'), (6, 'éA'), (7, 'ea')), c AS (SELECT id, s COLLATE NOCASE AS s FROM t)
SELECT (SELECT count(*) FROM c JOIN t USING (s)), (SELECT count(*) FROM (SELECT DISTINCT s FROM c)), (SELECT count(*) FROM (SELECT s FROM t EXCEPT SELECT 'AB' COLLATE NOCASE)), (SELECT count(*) FROM t WHERE s IN (SELECT upper(s) FROM c))
----
10 | 5 | 4 | 6

# Values that are equal in the collation are still different values for a correlated subquery and for a filter on their group.
WITH t(id, s) AS (VALUES (1, 'Ab'), (2, 'aB'), (3, NULL), (4, 'B'), (5, 'Éa'), (6, 'éA'), (7, 'ea')), c AS (SELECT id, s COLLATE NOCASE AS s FROM t)
SELECT (SELECT count(*) FROM t WHERE ascii(t.s) < ascii(c.s)), count(*) OVER (PARTITION BY s) FROM c WHERE id < 3 ORDER BY id
----
0 | 2
2 | 2

WITH t(id, s) AS (VALUES (1, 'Ab'), (2, 'aB'), (3, NULL), (4, 'B'), (5, 'Éa'), (6, 'éA'), (7, 'ea')), c AS (SELECT id, s COLLATE NOCASE AS s FROM t)
SELECT count(*) FROM (SELECT s, count(*) AS n FROM c WHERE id < 3 GROUP BY s) WHERE ascii(s) = 97 AND n = 1
----
0

# A select item may repeat the operand of a collated key.
SELECT lower(s), count(*), count(DISTINCT s) FROM (VALUES ('a'), ('A'), ('B')) AS t(s) GROUP BY s COLLATE NOCASE HAVING s <> 'b'
----
a | 2 | 2

SELECT DISTINCT s FROM (VALUES ('B'), ('a'), ('b'), ('a')) AS t(s) ORDER BY 1 COLLATE NOCASE, s
----
a
B
b

SELECT 'a' COLLATE de_DE
----
error 42000 de_DE NOCASE

SELECT 1 COLLATE NOCASE
----
error 42804 COLLATE INTEGER
