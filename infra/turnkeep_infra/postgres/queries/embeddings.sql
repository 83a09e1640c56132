-- name: missing
-- Consolidated turns, claims and insights that have no vector from this model.
(
    SELECT 'turn' AS kind, t.id, t.id AS turn_id, t.speaker, t.content AS text FROM turns t
    WHERE t.user_id = %(user)s AND t.version > 0 AND t.content ~ '\S' AND (%(ids)s::uuid[] IS NULL OR t.id = ANY(%(ids)s))
      AND NOT EXISTS (SELECT FROM embeddings WHERE item_id = t.id AND model = %(model)s)
      AND NOT EXISTS (SELECT FROM turn_work WHERE turn_id = t.id)
    UNION ALL
    SELECT 'claim', c.id, c.turn_id, (SELECT speaker FROM turns WHERE id = c.turn_id), c.body ->> 'text' FROM claims c
    WHERE c.user_id = %(user)s AND %(ids)s::uuid[] IS NULL
      AND NOT EXISTS (SELECT FROM embeddings WHERE item_id = c.id AND model = %(model)s)
    UNION ALL
    SELECT 'insight', id, NULL, NULL, text FROM insights
    WHERE user_id = %(user)s AND %(ids)s::uuid[] IS NULL AND model IS DISTINCT FROM %(model)s
) LIMIT %(limit)s;

-- name: unchanged
SELECT r.id FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, text text)
WHERE r.text = coalesce(
    (SELECT content FROM turns WHERE id = r.id), (SELECT body ->> 'text' FROM claims WHERE id = r.id),
    (SELECT text FROM insights WHERE id = r.id)
);

-- name: set_insight
UPDATE insights SET model = %(model)s, vector = %(vector)b, version = %(version)s WHERE id = %(item)s;

-- name: announce
-- So that search indexes load the new vectors.
WITH turns AS (UPDATE turns SET version = %(version)s WHERE id = ANY(%(ids)s)),
    strategies AS (UPDATE strategies SET version = %(version)s WHERE task_id = ANY(%(ids)s))
UPDATE facts SET version = %(version)s WHERE id = ANY(ARRAY(SELECT fact_id FROM claims WHERE id = ANY(%(ids)s)));

-- name: drop_other_models
DELETE FROM embeddings WHERE turn_id = ANY(ARRAY(SELECT id FROM turns WHERE user_id = %(user)s)) AND model <> %(model)s;
