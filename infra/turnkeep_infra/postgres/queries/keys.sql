-- name: add
INSERT INTO api_keys (id, name, hash, scope, user_id, other_user_ids, channels, created_at)
VALUES (%(id)s, %(name)s, %(hash)s, %(scope)s, %(user)s, %(others)s, %(channels)s, %(now)s);

-- name: by_hash
SELECT name, scope, user_id, other_user_ids, channels FROM api_keys WHERE hash = %(hash)s AND revoked_at IS NULL;

-- name: issued
SELECT k.id, k.name, k.scope, k.user_id IS NULL AS all_users, k.channels, k.created_at, k.revoked_at,
    (SELECT name FROM users WHERE id = k.user_id) AS user,
    ARRAY(SELECT name FROM users WHERE id = ANY(k.other_user_ids) AND name IS NOT NULL ORDER BY name) AS other_users
FROM api_keys k WHERE %(id)s::uuid IS NULL OR k.id = %(id)s ORDER BY k.created_at, k.id;

-- name: user_names
SELECT name FROM users WHERE id = ANY(%(ids)s) AND name IS NOT NULL ORDER BY name;

-- name: revoke
UPDATE api_keys SET revoked_at = coalesce(revoked_at, %(now)s) WHERE id = %(id)s;
