-- like
SELECT count(*) FROM events WHERE url LIKE '%shop%'
-- like twice
SELECT count(*) FROM events WHERE body LIKE '%ab%video%' AND url NOT LIKE '%.example/m%'
-- ilike
SELECT count(*) FROM events WHERE url ILIKE '%SHOP1%'
-- regexp_matches
SELECT count(*) FROM events WHERE regexp_matches(url, 'shop[0-9]+\.example/(maps|mail)')
-- regexp_replace
SELECT regexp_replace(url, '^https?://(?:www\.)?([^/]+)/.*$', '\1') AS host, count(*) AS n FROM events WHERE id < 1000000 GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10
-- regexp_extract
SELECT regexp_extract(url, 'page=(\d+)', 1), count(*) FROM events WHERE id < 1000000 GROUP BY 1 ORDER BY 1
-- length
SELECT avg(length(url)), avg(length(body)) FROM events
-- upper and lower
SELECT max(upper(url)), min(lower(browser)) FROM events
-- substring
SELECT substring(url, 9, 6) AS s, count(*) FROM events GROUP BY 1 ORDER BY 1 LIMIT 10
-- concat
SELECT max(browser || '/' || digits), max(concat(site, '-', region)) FROM events
-- replace and trim
SELECT max(replace(url, 'example', 'test')), max(trim(phrase)) FROM events
-- split_part
SELECT split_part(url, '/', 4), count(*) FROM events GROUP BY 1 ORDER BY 1
-- position
SELECT avg(strpos(url, '?')), count(*) FILTER (WHERE starts_with(url, 'https://m.')) FROM events
-- pad and reverse
SELECT max(lpad(digits, 8, '0')), max(reverse(digits)), max(left(url, 12)), max(right(url, 9)) FROM events
-- md5
SELECT max(md5(url)) FROM events WHERE id < 1000000
-- text to number
SELECT sum(digits::integer)::double, sum(try_cast(digits AS double)) FROM events
-- number to text
SELECT max(user_id::varchar), max(price::varchar), max(joined_on::varchar) FROM events
-- numeric casts
SELECT sum(score::integer)::double, sum(score::decimal(12, 3))::double, sum(price::double), sum(millis::real) FROM events
-- arithmetic
SELECT sum(id * 3 + site - region)::double, sum(id % 7)::double, sum(score * share / 3) FROM events
-- decimals
SELECT sum(price * price)::double, sum(balance + price)::double, avg(price)::double, max(round(price, 1))::double FROM events
-- math
SELECT sum(sqrt(score)), sum(ln(score + 1)), sum(round(score, 2)), sum(abs(score - 5)), sum(floor(score)), sum(pow(score, 2)) FROM events
-- conditionals
SELECT sum(coalesce(millis, 0))::double, sum(greatest(site, region))::double, count(nullif(region, 3)), max(CASE WHEN site < 10 THEN 'a' WHEN site < 100 THEN browser ELSE phrase END) FROM events
-- in list
SELECT count(*) FROM events WHERE site IN (1, 5, 9, 77, 300, 1200) OR browser IN ('Edge', 'Other') OR millis BETWEEN 5 AND 50
-- time parts
SELECT year(joined_on), month(joined_on), dayofweek(seen_at), count(*) FROM events GROUP BY ALL ORDER BY ALL
-- date_trunc
SELECT date_trunc('minute', seen_at) AS m, count(*) AS n FROM events GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10
-- time arithmetic
SELECT max(seen_at + INTERVAL 3 HOUR), max(joined_on + INTERVAL 1 MONTH), avg(date_diff('day', joined_on, seen_at::date)), avg(epoch(seen_at))::double FROM events
-- strftime
SELECT strftime(seen_at, '%Y-%m-%d %H') AS h, count(*) FROM events GROUP BY 1 ORDER BY 1 LIMIT 10
-- parse times
SELECT max(seen_at::varchar::timestamp), max(strptime(joined_on::varchar, '%Y-%m-%d')) FROM events WHERE id < 1000000
-- json
SELECT extra ->> 'tag', sum((extra ->> 'n')::integer)::double FROM events GROUP BY 1 ORDER BY 1
-- lists
SELECT sum(len(tags))::double, sum(tags[1])::double, count(*) FILTER (WHERE list_contains(tags, 7)) FROM events
-- struct fields
SELECT screen.kind, avg(screen.x) FROM events GROUP BY 1 ORDER BY 1
-- split to list
SELECT sum(len(string_split(url, '/')))::double FROM events WHERE id < 1000000
-- list sort and sets
SELECT sum(list_sort(tags)[1])::double, sum(list_unique(tags))::double, count(*) FILTER (WHERE list_has_any(tags, [3, 5, 9])), sum(len(list_intersect(tags, [7, 8])))::double FROM events
-- list construction
SELECT sum([site, millis, 3][2])::double, sum(list_concat(tags, tags)[3])::double, sum(list_reverse(tags)[1])::double, sum(len(tags[2:3]))::double FROM events
-- list aggregates
SELECT sum(list_sum(tags))::double, sum(list_max(tags))::double, sum(list_avg(tags)), max(array_to_string(tags, '-')) FROM events WHERE id < 1000000
-- vector distances
SELECT sum(list_distance([score, site, region], [1, 2, 3])), sum(list_cosine_similarity([score, site, 1], [1, 2, 3])) FROM events
-- maps and structs
SELECT sum(map_values(map(['a', 'b'], [site, millis]))[2])::double, sum(struct_concat(screen, {y: site}).y)::double FROM events WHERE id < 1000000
-- similarity
SELECT sum(levenshtein(url, 'https://shop.example'))::double, sum(jaro_winkler_similarity(phrase || digits, 'video mail 123')), sum(jaccard(url, digits)) FROM events WHERE id < 1000000
-- paths and urls
SELECT max(parse_filename(url)), max(parse_dirpath(url)), max(url_decode(url_encode(url))) FROM events WHERE id < 1000000
-- translate and concat_ws
SELECT max(translate(url, 'abc', 'xy')), max(concat_ws('/', browser, digits, url)), max(trim(url, 'htps:/')) FROM events WHERE id < 1000000
-- format and printf
SELECT max(format('{:,.2f} {}', score, digits)), max(printf('%05d %s', millis, digits)), max(format_bytes(user_id)) FROM events WHERE id < 1000000
-- time buckets
SELECT count(DISTINCT time_bucket(INTERVAL 15 MINUTE, seen_at)), max(yearweek(joined_on)), max(last_day(joined_on)), max(make_date(2000 + region, 1 + site % 12, 1)), max(monthname(joined_on)) FROM events
-- format and parse seconds
SELECT max(strptime(strftime(seen_at, '%d/%m/%Y %H:%M:%S'), '%d/%m/%Y %H:%M:%S')) FROM events WHERE id < 1000000
-- special functions
SELECT sum(asinh(score)), sum(lgamma(score + 1)), sum(atan2(score, site)), sum(round_even(score, 1)) FROM events WHERE id < 1000000
-- top values
SELECT region, max(score, 3) FROM events GROUP BY 1 ORDER BY 1
-- top values by key
SELECT region, arg_max(id, score + id / 1e9, 3) FROM events GROUP BY 1 ORDER BY 1
-- frequent values
SELECT approx_top_k(browser, 2) FROM events
-- binned histogram
SELECT histogram(score, [10, 50, 100, 250, 500, 1000]), weighted_avg(score, site) FROM events
-- fill
SELECT sum(filled) FROM (SELECT fill(millis::double) OVER (PARTITION BY region ORDER BY id) AS filled FROM events WHERE id < 1000000)
-- small lists
SELECT sum(list_sort(tags)[1])::double, sum(list_sum(tags))::double, sum(list_distance([score, site], [1, 2])), max(map(['a'], [site])['a']) FROM events WHERE id < 10000
-- small text
SELECT sum(levenshtein(url, digits))::double, max(parse_filename(url)), max(format('{:,.2f}', score)), max(md5(url)) FROM events WHERE id < 10000
-- small times and aggregates
SELECT max(time_bucket(INTERVAL 15 MINUTE, seen_at)), max(yearweek(joined_on)), max(score, 3), histogram(site, [10, 100, 3000]) FROM events WHERE id < 10000
