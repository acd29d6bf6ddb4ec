-- numbers
SELECT id, user_id, site, region, millis, score, share, is_new FROM events WHERE id < 2000000
-- decimals and times
SELECT price, balance, seen_at, joined_on FROM events WHERE id < 2000000
-- short text
SELECT browser, phrase, digits FROM events WHERE id < 2000000
-- long text
SELECT url, body FROM events WHERE id < 2000000
-- lists
SELECT tags FROM events WHERE id < 2000000
-- structs
SELECT screen FROM events WHERE id < 2000000
-- filtered nested values
SELECT id, tags, screen FROM events WHERE id < 2000000 AND is_new
