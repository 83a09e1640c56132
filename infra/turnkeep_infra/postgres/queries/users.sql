-- name: lock
-- One change at a time for each user.
SELECT pg_advisory_xact_lock(hashtextextended(%(user)s::text, 0));

-- name: share_intake
-- Held while turns are accepted, so that an erasure cannot slip between the check and the insert.
SELECT pg_advisory_xact_lock_shared(hashtextextended(%(user)s::text, 1));

-- name: close_intake
SELECT pg_advisory_xact_lock(hashtextextended(%(user)s::text, 1));

-- name: try_share_intake
SELECT pg_try_advisory_xact_lock_shared(hashtextextended(%(user)s::text, 1));

-- name: extend_idle_timeout
-- Importing or erasing a large memory keeps the transaction waiting for longer than a frozen worker may.
SET LOCAL idle_in_transaction_session_timeout = '10min';

-- name: has_more_turns
-- Whether more than this many turns have changed since a version.
SELECT EXISTS (SELECT FROM turns WHERE user_id = %(user)s AND version > %(since)s OFFSET %(than)s);

-- name: get
SELECT * FROM users WHERE id = %(user)s;

-- name: register
INSERT INTO users (id, name) VALUES (%(user)s, %(name)s)
ON CONFLICT (id) DO UPDATE SET name = excluded.name;

-- name: advance_version
UPDATE users SET version = version + 1 WHERE id = %(user)s RETURNING version, name;

-- name: mark_purged
UPDATE users SET purged_version = version WHERE id = %(user)s;

-- name: page
SELECT id, name FROM users
WHERE name IS NOT NULL AND (%(after)s::uuid IS NULL OR id > %(after)s) ORDER BY id LIMIT %(limit)s;

-- name: add_channels
INSERT INTO channels (id, user_id, name)
SELECT r.id, %(user)s, r.name FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, name text)
WHERE NOT EXISTS (SELECT FROM channels WHERE id = r.id) ORDER BY r.id
ON CONFLICT DO NOTHING;

-- name: add_conversations
INSERT INTO conversations (id, user_id, name, created_at, memory)
SELECT r.id, %(user)s, r.name, %(now)s, r.memory
FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, name text, memory boolean)
WHERE NOT EXISTS (SELECT FROM conversations WHERE id = r.id AND started) ORDER BY r.id
ON CONFLICT (id) DO UPDATE SET started = true;

-- name: set_redis_stale
UPDATE users SET redis_stale = %(stale)s WHERE id = %(user)s;

-- name: mark_all_redis_stale
UPDATE users SET redis_stale = true;

-- name: with_stale_redis
SELECT id FROM users WHERE redis_stale;

-- name: vocabulary
SELECT
    (SELECT coalesce(jsonb_object_agg(name, base_type), '{}') FROM entity_types WHERE user_id = %(user)s) AS types,
    (SELECT coalesce(jsonb_object_agg(name, single), '{}') FROM attributes WHERE user_id = %(user)s) AS attributes;
