-- integers
SELECT sum(id)::double, sum(site)::double, sum(millis)::double, max(user_id % 1000) FROM events
-- floats
SELECT sum(score), max(share + 1)::double FROM events
-- decimals
SELECT sum(price)::double, sum(balance)::double FROM events
-- times and booleans
SELECT count(*) FILTER (WHERE is_new), max(minute(seen_at)), max(day(joined_on)) FROM events
-- text
SELECT sum(strlen(url))::double, sum(strlen(body))::double, count(*) FILTER (WHERE browser = 'Edge') FROM events
-- nested
SELECT sum(tags[2])::double, sum(screen.x)::double FROM events
