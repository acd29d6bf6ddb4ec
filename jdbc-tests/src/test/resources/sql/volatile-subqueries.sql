# A correlated subquery that calls uuid() or random() runs for each outer row, although k has only two values.
SELECT count(DISTINCT (SELECT uuid() FROM range(2) u(j) WHERE j = k)) FROM (SELECT range % 2 AS k FROM range(100))
----
100

SELECT count(DISTINCT (SELECT max(uuid()::text) FROM range(3) u(j) WHERE j > k)), count(DISTINCT (SELECT uuid()::text || k)), count(DISTINCT (SELECT max(uuid()::text) || k FROM range(3))) FROM (SELECT range % 2 AS k FROM range(100))
----
100 | 100 | 100

SELECT count(DISTINCT (SELECT j FROM range(8) u(j) WHERE j % 2 = k ORDER BY random() LIMIT 1)), count(DISTINCT (SELECT j + 4 * k FROM range(4) u(j) ORDER BY random() LIMIT 1)) FROM (SELECT range % 2 AS k FROM range(1000))
----
8 | 8

SELECT count(DISTINCT ARRAY(SELECT uuid() FROM range(4) u(j) WHERE j % 2 = k)), count(DISTINCT 0 IN (SELECT floor(random() * 2) FROM range(1) u(j) WHERE j = k)), count(DISTINCT EXISTS (SELECT 1 FROM range(1) u(j) WHERE j = k HAVING min(random()) < 0.5)) FROM (SELECT range // 1000 AS k FROM range(100))
----
100 | 2 | 2

SELECT count(*), count(DISTINCT a), count(DISTINCT b) FROM (SELECT range % 2 AS k FROM range(100)), LATERAL (SELECT uuid() AS a, k AS m) x, LATERAL (SELECT uuid() AS b FROM range(4) u(j) WHERE j % 2 = k LIMIT 1) y
----
100 | 100 | 100

SELECT count(*), count(DISTINCT a) FROM (SELECT range % 2 AS k FROM range(100)) LEFT JOIN LATERAL (SELECT uuid() AS a, k AS m) x ON m = 1 AND k = 1
----
100 | 50

# In a join condition. Values shared by equal rows would give 0, 500 or 1000 matches.
SELECT count(*) BETWEEN 100 AND 400 FROM (SELECT range % 2 AS k FROM range(1000)) JOIN range(1) ON (SELECT max(random()) FROM range(2) u(j) WHERE j = k) < 0.25
----
true

SELECT count(*), count(DISTINCT b) FROM (SELECT range % 2 AS k FROM range(100)) LEFT JOIN (SELECT uuid() AS b) ON (SELECT random() + k) < 2
----
100 | 1

# The outer rows keep their order, and those without a match remain.
SELECT k, (SELECT count(uuid()) FROM range(3) u(j) WHERE j < k) FROM (VALUES (2), (NULL), (1), (2), (0)) t(k)
----
2 | 2
NULL | 0
1 | 1
2 | 2
0 | 0

# The rows of the middle query are themselves correlated.
SELECT count(DISTINCT l), min(len(list_distinct(l))) FROM (SELECT (SELECT list((SELECT uuid() FROM range(2) v(n) WHERE n = j % 2)) FROM range(6) u(j) WHERE j >= k) AS l FROM (SELECT range % 2 AS k FROM range(20)))
----
20 | 5

# The innermost query references only the outermost, so it has one value for all rows of the middle one.
SELECT count(DISTINCT l), max(len(list_distinct(l))) FROM (SELECT (SELECT list(s) FROM (SELECT (SELECT uuid()::text || k) AS s FROM range(6))) AS l FROM (SELECT range % 2 AS k FROM range(20)))
----
20 | 1

# An uncorrelated subquery, a common table, a joined table and a filtered table are computed once.
WITH c AS (SELECT uuid()::text AS a) SELECT count(DISTINCT (SELECT uuid())), count(DISTINCT (SELECT a || k FROM c)), count(DISTINCT b), count(DISTINCT (SELECT d FROM (SELECT uuid() AS d, range AS j FROM range(2)) WHERE j = k)) FROM (SELECT range % 2 AS k FROM range(100)) JOIN (SELECT uuid() AS b, range AS m FROM range(2)) ON m = k
----
1 | 2 | 2 | 2
