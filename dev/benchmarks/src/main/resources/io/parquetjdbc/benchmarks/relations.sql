-- asof, small right side
SELECT count(*), sum(b.score) FROM events a ASOF JOIN (FROM events WHERE id % 100 = 0) b ON a.region = b.region AND a.seen_at >= b.seen_at
-- asof, equal sides
SELECT count(b.id), sum(b.score) FROM events a ASOF LEFT JOIN events b ON a.user_id = b.user_id AND a.seen_at > b.seen_at
-- asof, small left side
SELECT count(*), sum(b.score) FROM (FROM events WHERE id % 100 = 0) a ASOF JOIN events b ON a.site = b.site AND a.seen_at < b.seen_at
-- asof, no key
SELECT count(*), sum(b.price) FROM events a ASOF JOIN (SELECT score, max(price) AS price FROM events WHERE id % 10 = 0 GROUP BY 1) b ON a.score >= b.score
-- positional join
SELECT sum(a.region * b.score) FROM events a POSITIONAL JOIN events b
-- pivot, 5 values
PIVOT events ON browser USING sum(price) GROUP BY region ORDER BY region
-- pivot, 230 values
PIVOT events ON region USING sum(price) GROUP BY browser ORDER BY browser
-- pivot, 230 values and 3,000 rows
PIVOT events ON region USING count(*) GROUP BY site ORDER BY site
-- pivot, 30 listed values
PIVOT events ON region IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29) USING sum(price) GROUP BY browser ORDER BY browser
-- unpivot
SELECT name, sum(value) FROM (UNPIVOT events ON site, region, millis) GROUP BY 1 ORDER BY 1
-- columns
SELECT sum(COLUMNS('^(site|region|millis|price)$')) FROM events
-- union by name
SELECT count(site), sum(millis) FROM (SELECT site FROM events UNION ALL BY NAME SELECT millis, site FROM events)
-- unnest struct
SELECT kind, sum(x) FROM (SELECT unnest(screen) FROM events) GROUP BY 1 ORDER BY 1
-- group by unnest
SELECT unnest(tags) AS tag, count(*) FROM events GROUP BY tag ORDER BY tag
-- sample percent
SELECT coalesce(avg(score), 0) >= 0 FROM events USING SAMPLE 10% (bernoulli)
-- sample percent, default method
SELECT coalesce(avg(score), 0) >= 0 FROM events USING SAMPLE 10%
-- sample percent with seed
SELECT coalesce(avg(score), 0) >= 0 FROM events USING SAMPLE 10% (bernoulli, 1)
-- sample rows
SELECT count(*), max(id) >= 0, max(url) > '', max(score) >= 0 FROM events USING SAMPLE 1000
-- sample of a subquery with seed
SELECT avg(score) >= 0 FROM (SELECT id, score FROM events WHERE is_new) USING SAMPLE 1000 (reservoir, 1)
-- limit percent
SELECT count(*), sum(score) FROM (SELECT score FROM events ORDER BY score LIMIT 1%)
-- limit subquery
SELECT id FROM events ORDER BY score, id LIMIT (SELECT 10)
-- with ordinality
SELECT sum(n) FROM range(10000000) WITH ORDINALITY AS t(v, n)
