-- list_transform
SELECT sum(list_transform(tags, lambda x: x * 2 + 1)[1])::double FROM events
-- list_transform with a column and the index
SELECT sum(list_transform(tags, lambda x, i: x * i + site)[-1])::double FROM events
-- list_transform of strings
SELECT max(list_transform(string_split(url, '/'), lambda part: upper(part))[4]) FROM events WHERE id < 1000000
-- list_filter
SELECT sum(len(list_filter(tags, lambda x: x > 100)))::double FROM events
-- list_reduce
SELECT sum(list_reduce(tags, lambda total, x: total + x, 0))::double FROM events
-- nested lambdas
SELECT sum(len(list_filter(tags, lambda x: len(list_filter(tags, lambda y: y > x)) > 0)))::double FROM events
-- comprehension
SELECT sum([x + 1 FOR x IN tags IF x % 2 = 1][1])::double FROM events
-- try without errors
SELECT sum(try(digits::integer + site))::double FROM events
-- try of a failing cast
SELECT count(try(substr(url, 13, 2)::integer)) FROM events WHERE id < 200000
-- try of an overflow
SELECT count(try(site * 1000000)) FROM events WHERE id < 200000
-- containment
SELECT count(*) FILTER (tags @> [7, 9]), count(*) FILTER (tags && [1, 2, 3]), count(*) FILTER (7 IN tags) FROM events
-- equals any
SELECT count(*) FILTER (region = ANY ([1, 2, 3])), count(*) FILTER (site = ANY (tags)) FROM events WHERE id < 1000000
-- glob
SELECT count(*) FROM events WHERE url GLOB '*shop[0-4]*page=?'
-- nocase filter
SELECT count(*) FROM events WHERE url COLLATE NOCASE > 'HTTPS://M' AND browser COLLATE NOCASE = 'chrome'
-- nocase group
SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY phrase COLLATE NOCASE)
-- nocase distinct
SELECT count(*) FROM (SELECT DISTINCT url COLLATE NOCASE FROM events WHERE id < 1000000)
-- nocase sort
SELECT id FROM events ORDER BY url COLLATE NOCASE, id LIMIT 10
-- unsigned cast
SELECT sum(site::usmallint)::double, sum(id::ubigint)::double FROM events
-- row as a struct
SELECT max(t).site FROM (SELECT site, region FROM events) AS t
-- small lambda
SELECT id, [x + site FOR x IN tags IF x > 7][1], try(digits::tinyint) FROM events WHERE id BETWEEN 1000 AND 1010 AND browser COLLATE NOCASE <> 'x' ORDER BY id
