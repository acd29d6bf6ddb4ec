# Both syntaxes, the index, captured columns, and NULL and empty lists.
SELECT list_transform(l, x -> x + k), list_transform(l, (x, i) -> x * i), list_filter(l, lambda x, i: x > 1 OR i = 2), list_reduce(l, (a, x) -> a + coalesce(x, 0)), list_reduce(l, (a, x, i) -> a + i, k)
FROM (VALUES (10, [1, 2, 3]), (20, []), (30, NULL), (40, [5, NULL])) AS t(k, l)
----
[11,12,13] | [1,4,9] | [2,3] | 6 | 16
[] | [] | [] | NULL | 20
NULL | NULL | NULL | NULL | NULL
[45,null] | [5,null] | [5,null] | 5 | 43

# An inner lambda reads the outer parameter, and a parameter shadows a column and an outer parameter.
SELECT list_transform(l, x -> list_transform(l, y -> 10 * x + y)), list_transform(l, l -> list_transform([l, 5], l -> l + 1)) FROM (VALUES ([1, 2]), ([3])) AS t(l)
----
[[11,12],[21,22]] | [[2,6],[3,6]]
[[33]] | [[4,6]]

# An alias with a lambda of its own, and the shared operands of nullif and BETWEEN, capture no parameter.
SELECT list_transform(l, x -> x + 1) AS a, list_transform(l, y -> a[1] * y), list_transform(l, x -> nullif(x + 1, len(list_filter(l, y -> y + x BETWEEN 2 AND x + 2)))) FROM (VALUES ([1, 2]), ([3])) AS t(l)
----
[2,3] | [2,4] | [null,3]
[4] | [12] | [4]

# An arrow is a lambda only at the start of the argument that takes one.
SELECT list_transform([doc -> 'a'], doc -> doc -> 'b' ->> 0), list_reduce(['x'], (a, x) -> a || x, doc ->> 'c'), upper(doc -> 'a' -> 'b' ->> 0) FROM (SELECT '{"a": {"b": ["p"]}, "c": "q"}'::json AS doc)
----
["p"] | qx | P

SELECT lambda, lambda x, [lambda FOR lambda IN [lambda + 1]], filter([1, 2], filter -> filter > 1) FROM (SELECT 7 AS lambda)
----
7 | 7 | [8] | [2]

# The index of a comprehension refers to the unfiltered list, and the value is computed only for the matches.
SELECT [6 / x FOR x IN l IF x <> 0], [6 / x + i FOR x, i IN l IF x <> 0], [[y FOR y IN range(x)] FOR x IN l] FROM (VALUES ([2, 0, 1]), (NULL)) AS t(l)
----
[3,6] | [4,9] | [[0,1],[],[0]]
NULL | NULL | NULL

# The accumulator widens to the type of the body.
SELECT list_reduce([1, 2, 3], (a, x) -> a || '-' || x), list_reduce([9.5, 9.5, 9.9], (a, x) -> a + x), list_reduce([3000000000, 1], (a, x) -> a + x, 0), list_reduce([1, 2], (a, x) -> list_prepend(x, a), [])
----
1-2-3 | 28.9 | 3000000001 | [2,1]

# Lists that are longer than a batch, and many short ones.
SELECT sum(list_sum(list_transform(l, (x, i) -> i - x))), sum(len(list_filter(l, x -> x % 2 = n % 2))), sum(list_reduce(l, (a, x) -> a + x, n))
FROM (SELECT n, range(CASE WHEN n % 2500 = 0 THEN 9000 ELSE n % 4 END) AS l FROM range(5000) AS r(n))
----
25500 | 11500 | 93493500

# The lambda sees only the elements of its lists, and not those that a slice or a filter has dropped.
SELECT list_transform(l[2:], x -> 4 / x) FROM (VALUES (1, [0, 1, 2]), (2, [0, 0]), (3, [0, 4])) AS t(k, l) WHERE k <> 2
----
[4,2]
[1]

# A body is not evaluated for an empty list, even if several aggregates repeat a part of it.
SELECT sum(len(list_transform(l, x -> 1 / k))), max(len(list_filter(l, x -> 1 / k > x))) FROM (VALUES (1, [0]), (0, [])) AS t(k, l)
----
1 | 1

SELECT len(list_distinct(list_transform(range(20), x -> uuid())))
----
20

# A lambda equals its repetition in GROUP BY, and may contain aggregates and subqueries that do not read its parameter.
SELECT list_transform(l, x -> x + 1), list_transform([1, 2], x -> x * count(*) + (SELECT max(id) FROM sales)) FROM (VALUES ([1]), ([1])) AS t(l) GROUP BY list_transform(l, y -> y + 1)
----
[2] | [7,9]

SELECT list_transform([1], x -> sum(x))
----
error 42000 lambda parameter aggregate

SELECT list_transform([1], x -> (SELECT x))
----
error 42000 lambda parameter subquery

SELECT list_transform([1], 1)
----
error 42601 must be a lambda

SELECT upper(lambda x: x)
----
error 42601 lambda list_transform

SELECT list_reduce([1], x -> x)
----
error 42601 2 or 3 parameters

SELECT list_transform([1], (x, x) -> x)
----
error 42601 more than one parameter

SELECT list_filter(['a'], x -> x || 'b')
----
error 42804 BOOLEAN

SELECT list_transform(1, x -> x)
----
error 42804 LIST_TRANSFORM INTEGER

# TRY makes only the failing rows NULL, in any part of a batch.
SELECT count(try(100 / (n % 1000))), count(try(CASE WHEN n % 999 = 0 THEN n * 9223372036854775807 * 2 ELSE n END)), count(try(coalesce(1 / (n % 2500), 5))) FROM range(5000) AS r(n)
----
4995 | 4995 | 4998

SELECT try(s::int + 1), try([s]::int[]), list_transform([s], x -> try(x::int)), try(list_transform([s, '2'], x -> x::int)) FROM (VALUES ('1'), ('a')) AS t(s)
----
2 | [1] | [1] | [1,2]
NULL | NULL | [null] | NULL

# A subexpression that several aggregates repeat stays inside TRY.
SELECT sum(try(ln(n) + 1)), count(try(ln(n) + 2)) FROM range(2) AS r(n)
----
1.0 | 1

SELECT try(random())
----
error 42000 TRY random()
