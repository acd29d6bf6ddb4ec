-- The Parquet files of a small shop. DuckDB runs this script; $DIR is the output directory.
COPY (SELECT i::INTEGER AS customer_id,
    ['Ada Lovelace', ' grace HOPPER ', 'José García', 'Zoë O''Neil', 'Li Wei', 'Müller, Hans', 'Mary-Jane  Smith', 'john smith', 'Jon Smyth', 'Åsa Öberg', 'Priya Patel'][i % 11 + 1] AS name,
    CASE WHEN i % 13 = 0 THEN NULL WHEN i % 17 = 0 THEN 'not an email' ELSE ['user', 'First.Last', 'info+shop'][i % 3 + 1] || (i % 50) || ['@example.com', '@Example.ORG', '@mail.example.net', '@example.com '][i % 4 + 1] END AS email,
    ['+1 (555) 010-' || (1000 + i), '555.010.' || (2000 + i), '', NULL, '0049 30 ' || (30000 + i)][i % 5 + 1] AS phone,
    ['US', 'DE', 'FR', 'US', 'GB', 'JP', NULL][i % 7 + 1] AS country,
    ['Boston', 'Berlin', 'Paris', 'austin', 'London', 'Tōkyō', 'n/a'][i % 7 + 1] AS city,
    DATE '2022-01-03' + (i * 11)::INTEGER AS signup_date, DATE '1960-02-29' + (i * 241)::INTEGER AS birth_date,
    i % 6 <> 0 AS is_active, ['consumer', 'business', 'education'][i * i % 7 % 3 + 1] AS segment,
    [['vip', 'newsletter'], ['newsletter'], [], NULL, ['beta', 'vip', 'wholesale'], ['beta']][i % 6 + 1] AS tags,
    {'street': i || ' Main St', 'zip': lpad((i * 937 % 99999)::VARCHAR, 5, '0'), 'geo': {'lat': (40 + i / 10)::DOUBLE, 'lon': (-70 + i)::DOUBLE}} AS address,
    CASE WHEN i > 5 AND i % 3 = 0 THEN (i // 3)::INTEGER END AS referrer_id
  FROM range(1, 61) t(i)) TO '$DIR/customers.parquet';
COPY (SELECT i::INTEGER AS product_id, ['BK', 'EL', 'GD', 'TY'][i % 4 + 1] || '-' || lpad(i::VARCHAR, 4, '0') AS sku,
    ['Red', 'Large', 'Eco', 'Pro', 'Mini'][i % 5 + 1] || ' ' || ['Atlas', 'Cable 2m', 'Hose (50%)', 'Robot_X'][i % 4 + 1] AS product_name,
    ['Books', 'Electronics', 'Garden', 'Toys'][i % 4 + 1] AS category, (i * 7.35 + 2.99)::DECIMAL(10, 2) AS price, (i * 4.1 + 1)::DECIMAL(10, 2) AS cost,
    CASE WHEN i % 9 <> 0 THEN (i * 0.125)::DOUBLE END AS weight_kg,
    CASE WHEN i % 2 = 0 THEN MAP {'color': ['red', 'blue', 'green'][i % 3 + 1], 'size': ['S', 'M', 'L', 'XL'][i // 2 % 4 + 1]} ELSE MAP {'color': 'black'} END AS attributes,
    [(i % 5)::DOUBLE, (i % 3 + 1)::DOUBLE, (i / 4)::DOUBLE] AS embedding
  FROM range(1, 21) t(i)) TO '$DIR/products.parquet';
COPY (SELECT 1000 + i AS order_id, (i * i % 53 + i % 3 + 1)::INTEGER AS customer_id,
    TIMESTAMP '2023-01-01 08:00:00' + to_minutes(i * 2357) AS ordered_at,
    CASE WHEN i % 10 NOT IN (3, 7) THEN TIMESTAMP '2023-01-01 08:00:00' + to_minutes(i * 2357 + 600 + i * 131 % 9000) END AS shipped_at,
    CASE i % 10 WHEN 3 THEN 'cancelled' WHEN 7 THEN 'pending' WHEN 9 THEN 'returned' ELSE 'delivered' END AS status,
    ['web', 'app', 'store', 'web', 'web', 'app', 'phone'][i % 7 + 1] AS channel, ['USD', 'EUR', 'GBP'][i % 3 + 1] AS currency,
    ((i * 7919 % 50021) / 100 + 5)::DECIMAL(12, 2) AS total, [0, 0.1, NULL, 0.25][i % 4 + 1]::DOUBLE AS discount,
    [NULL, 'SAVE10', NULL, 'winter-25', NULL, ''][i % 6 + 1] AS coupon,
    [NULL, 'Leave at door', 'call 555-0101 first!', 'gift; no invoice', 'ref #' || i || ', "urgent"', NULL, 'line one' || chr(10) || 'line two', NULL][i % 8 + 1] AS note
  FROM range(1, 401) t(i)) TO '$DIR/orders.parquet';
COPY (SELECT 1000 + i AS order_id, j::INTEGER AS line_no, ((i * 3 + j * 7) % 18 + 1)::INTEGER AS product_id, ((i + j) % 4 + 1)::INTEGER AS quantity,
    (((i * 3 + j * 7) % 18 + 1) * 7.35 + 2.99)::DECIMAL(10, 2) AS unit_price
  FROM range(1, 401) t(i), range(1, 4) u(j) WHERE j <= i % 3 + 1 ORDER BY 1, 2) TO '$DIR/order_items.parquet';
COPY (SELECT i AS event_id, (i // 5 % 12 + 1)::INTEGER AS customer_id, TIMESTAMPTZ '2024-03-08 22:00:00+00' + to_seconds(i * 811 + i % 5 * 7) AS event_time,
    ['view', 'view', 'search', 'cart', 'view', 'purchase', 'cart'][i % 7 + 1] AS event_type,
    'https://' || ['shop.example.com', 'www.example.org'][i % 2 + 1] || ['/', '/products/' || (i % 20), '/search?q=red%20hose&page=' || (i % 3), '/cart?utm_source=mail&utm_campaign=spring#top'][i % 9 % 4 + 1] AS url,
    ['Mozilla/5.0 (Windows NT 10.0) Chrome/121.0.6167', 'Mozilla/5.0 (iPhone) Safari/17.2', 'examplebot/2.1'][i % 11 % 3 + 1] AS user_agent,
    CASE WHEN i % 25 <> 0 THEN '{"device":{"os":"' || ['ios', 'android', 'windows'][i % 3 + 1] || '","mobile":' || (i % 3 < 2) || '},"value":' || (i % 40 * 2.5) || ',"items":[{"sku":"BK-0004","qty":' || (i % 3 + 1) || '}'
      || CASE WHEN i % 2 = 0 THEN ',{"sku":"EL-0001","qty":1}' ELSE '' END || '],"ab":' || ['"A"', '"B"', 'null', '"A"'][i % 4 + 1] || ',"labels":["x","y"]}' END AS payload,
    (i * 37 % 1900 + 20)::INTEGER AS duration_ms
  FROM range(1, 301) t(i)) TO '$DIR/events.parquet';
COPY (SELECT c AS currency, (DATE '2022-12-15' + to_months(i::INTEGER))::DATE AS valid_from, (b + i % 5 * 0.01)::DOUBLE AS rate
  FROM range(24) t(i), (VALUES ('EUR', 1.05), ('GBP', 1.21), ('USD', 1.0)) u(c, b) ORDER BY 1, 2) TO '$DIR/fx_rates.parquet';
COPY (SELECT i::INTEGER AS employee_id, 'Employee ' || chr((64 + i)::INTEGER) AS name, nullif(i // 2, 0)::INTEGER AS manager_id, ['Sales', 'Support', 'Data'][i % 3 + 1] AS department,
    (120000 - i // 2 * 7500 + i % 4 * 3000)::INTEGER AS salary, DATE '2015-01-31' + (i * 190)::INTEGER AS hired_on
  FROM range(1, 16) t(i)) TO '$DIR/employees.parquet';
COPY (SELECT DATE '2023-11-01' + (i // 2)::INTEGER AS day, year(day) AS year, ['north', 'south'][i % 2 + 1] AS region, (i * 13 % 47)::INTEGER AS units, (i * 613 % 997 + 0.5)::DOUBLE AS revenue
  FROM range(240) t(i) WHERE i % 19 <> 0) TO '$DIR/sales' (FORMAT parquet, PARTITION_BY (year));
COPY (SELECT 1009 + i * 10 AS order_id, DATE '2023-02-01' + (i * 16)::INTEGER AS returned_on, ['damaged', 'too late', 'wrong size, too small'][i % 3 + 1] AS reason, (i * 3.25 + 4)::DECIMAL(8, 2) AS refund
  FROM range(40) t(i)) TO '$DIR/returns.csv.gz';
