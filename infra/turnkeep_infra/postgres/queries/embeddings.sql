-- name: missing
SELECT kind, id, turn_id, speaker, text FROM without_vector(%(model)s)
WHERE id = ANY(%(ids)s) LIMIT %(limit)s;

-- name: missing_ids
SELECT id FROM without_vector(%(model)s) WHERE user_id = %(user)s LIMIT %(limit)s;

-- name: count_missing
SELECT u.id AS user_id, n.count
FROM users u, LATERAL (SELECT count(*) FROM without_vector(%(model)s) WHERE user_id = u.id) n
WHERE (%(user)s::uuid IS NULL OR u.id = %(user)s) AND n.count > 0 ORDER BY u.id;

-- name: unchanged_texts
SELECT r.id FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, text text)
WHERE r.text = coalesce(
    (SELECT content FROM turns WHERE id = r.id), (SELECT body ->> 'text' FROM claims WHERE id = r.id),
    (SELECT text FROM insights WHERE id = r.id)
);

-- name: set_insights
UPDATE insights i SET model = r.model, vector = r.vector, version = %(version)s
FROM ROWS FROM (jsonb_to_recordset(%(rows)s) AS (item uuid, model text), unnest(%(vectors)b::vector[]))
    AS r(item, model, vector)
WHERE i.id = r.item;

-- name: raise_versions
-- So that search indexes load the new vectors.
WITH turns AS (UPDATE turns SET version = %(version)s WHERE id = ANY(%(ids)s)),
    strategies AS (UPDATE strategies SET version = %(version)s WHERE task_id = ANY(%(ids)s))
UPDATE facts SET version = %(version)s WHERE id = ANY(ARRAY(SELECT fact_id FROM claims WHERE id = ANY(%(ids)s)));

-- name: drop_other_models
DELETE FROM embeddings WHERE turn_id = ANY(ARRAY(SELECT id FROM turns WHERE user_id = %(user)s)) AND model <> %(model)s;

-- name: mark_needed
UPDATE users SET needs_vectors = true WHERE id = %(user)s;

-- name: mark_caught_up
-- Unless something has changed since the look that found none missing.
UPDATE users SET needs_vectors = false WHERE id = %(user)s AND version = %(version)s;
