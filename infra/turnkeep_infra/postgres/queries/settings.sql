-- name: changed
SELECT name, value FROM settings;

-- name: save
WITH given AS (SELECT * FROM jsonb_each(%(values)s)),
reset AS (DELETE FROM settings WHERE name IN (SELECT key FROM given WHERE value = 'null'))
INSERT INTO settings SELECT key, value FROM given WHERE value <> 'null'
ON CONFLICT (name) DO UPDATE SET value = excluded.value;
