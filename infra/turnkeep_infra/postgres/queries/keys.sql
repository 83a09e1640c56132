-- name: add
INSERT INTO api_keys (id, name, hash, scope, user_id, created_at)
VALUES (%(id)s, %(name)s, %(hash)s, %(scope)s, %(user)s, %(now)s);

-- name: by_hash
SELECT name, scope, user_id FROM api_keys WHERE hash = %(hash)s AND revoked_at IS NULL;

-- name: issued
SELECT k.id, k.name, k.scope, k.user_id IS NULL AS all_users, k.created_at, k.revoked_at,
    (SELECT name FROM users WHERE id = k.user_id) AS user
FROM api_keys k WHERE %(id)s::uuid IS NULL OR k.id = %(id)s ORDER BY k.created_at, k.id;

-- name: revoke
UPDATE api_keys SET revoked_at = coalesce(revoked_at, %(now)s) WHERE id = %(id)s;
