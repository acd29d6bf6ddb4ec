SELECT i AS id,
    'Customer ' || i AS name,
    CASE WHEN hash(i, 1) % 20 > 0 THEN {
        'street': (hash(i, 2) % 900) || ' Street ' || (hash(i, 3) % 5000),
        'city': 'City ' || (hash(i, 4) % 400),
        'zip': (hash(i, 5) % 90000)::INTEGER,
        'position': {'latitude': (hash(i, 6) % 18000) / 100 - 90, 'longitude': (hash(i, 7) % 36000) / 100 - 180}
    } END AS address,
    ['tag ' || (hash(i, n, 8) % 50) FOR n IN range((hash(i, 9) % 5)::BIGINT)] AS tags,
    [{'sku': 'SKU-' || (hash(i, n, 10) % 8000), 'quantity': (hash(i, n, 11) % 9)::INTEGER, 'price': (hash(i, n, 12) % 10000) / 100}
        FOR n IN range((hash(i, 13) % 7)::BIGINT)] AS orders,
    map_from_entries([('key ' || n, 'value ' || (hash(i, n, 14) % 100)) FOR n IN range((hash(i, 15) % 4)::BIGINT)]) AS attributes
FROM range(1000000) AS numbers(i)
