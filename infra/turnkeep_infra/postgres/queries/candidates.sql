-- The turns that may answer a question, for a user who has too many to hold in memory.
-- A turn is in view if it, or a promoted claim of it, is in one of `channels`, and it was said in the period.
-- Its metadata must also hold `metadata`.

-- name: latest
SELECT id FROM turns WHERE user_id = %(user)s AND at BETWEEN %(start)s AND %(end)s AND metadata @> %(metadata)s
ORDER BY at DESC LIMIT %(limit)s;

-- name: nearest
SELECT near.turn_id
FROM (
    SELECT turn_id, vector <#> %(vector)b AS distance FROM embeddings WHERE user_id = %(user)s AND model = %(model)s
    ORDER BY 2 LIMIT 4 * %(limit)s
) near, LATERAL (SELECT * FROM turns WHERE id = near.turn_id OFFSET 0) t
WHERE t.at BETWEEN %(start)s AND %(end)s AND t.metadata @> %(metadata)s
  AND (%(channels)s::uuid[] IS NULL OR t.channel_id = ANY(%(channels)s) OR EXISTS (
      SELECT FROM claims WHERE turn_id = t.id AND channel_id = ANY(%(channels)s)
  ))
ORDER BY near.distance LIMIT %(limit)s;

-- name: nearest_in_view
-- Slower than `nearest`, for when most of the nearest turns are out of view.
SELECT t.id FROM turns t, LATERAL (SELECT * FROM embeddings WHERE turn_id = t.id OFFSET 0) e
WHERE t.user_id = %(user)s AND t.at BETWEEN %(start)s AND %(end)s AND e.model = %(model)s AND t.metadata @> %(metadata)s
  AND (%(channels)s::uuid[] IS NULL OR t.channel_id = ANY(%(channels)s))
ORDER BY e.vector <#> %(vector)b LIMIT %(limit)s;

-- name: with_words
-- Those with the most of these words, the rare ones counting for more.
SELECT id FROM (
    SELECT t.id, t.at, 1 / ln(2 + count(*) OVER (PARTITION BY word)) AS rarity
    FROM unnest(%(words)s::text[]) AS word, LATERAL (
        SELECT id, at, channel_id, metadata FROM turns
        WHERE searched_words(user_id, content) @@ (plainto_tsquery('english', word) && quote_literal(%(user)s::uuid)::tsquery)
        OFFSET 0
    ) t
    WHERE numnode(plainto_tsquery('english', word)) > 0 AND t.at BETWEEN %(start)s AND %(end)s AND t.metadata @> %(metadata)s
      AND (%(channels)s::uuid[] IS NULL OR t.channel_id = ANY(%(channels)s))
) matches
GROUP BY id, at ORDER BY sum(rarity) DESC, at DESC LIMIT %(limit)s;

-- name: naming
SELECT c.turn_id FROM unnest(%(entities)s::uuid[]) AS entity, LATERAL (
    SELECT claim_id FROM facts WHERE entity_ids @> ARRAY[entity] AND valid_from <= %(end)s
    ORDER BY valid_from DESC LIMIT %(limit)s
) f JOIN claims c ON c.id = f.claim_id;

-- name: surroundings
-- These turns with the one before and the one after each, their facts, and what outdates those, with its turns.
WITH RECURSIVE near AS MATERIALIZED (
    SELECT DISTINCT unnest(ARRAY[t.id, (
        SELECT id FROM turns WHERE conversation_id = t.conversation_id AND (at, position, number) < (t.at, t.position, t.number)
        ORDER BY at DESC, position DESC, number DESC LIMIT 1
    ), (
        SELECT id FROM turns WHERE conversation_id = t.conversation_id AND (at, position, number) > (t.at, t.position, t.number)
        ORDER BY at, position, number LIMIT 1
    )]) AS id
    FROM turns t WHERE t.id = ANY(%(ids)s)
), stated AS (
    SELECT fact_id AS id, 0 AS steps FROM claims WHERE turn_id = ANY(ARRAY(SELECT id FROM near))
    UNION
    SELECT (SELECT coalesce(superseded_by, maybe_superseded_by) FROM facts WHERE id = stated.id), steps + 1
    FROM stated WHERE id IS NOT NULL AND steps < 8
), found AS MATERIALIZED (
    SELECT f.id, (SELECT turn_id FROM claims WHERE id = f.claim_id) AS turn_id
    FROM facts f WHERE f.id = ANY(ARRAY(SELECT id FROM stated))
)
SELECT ARRAY(SELECT id FROM near UNION SELECT turn_id FROM found EXCEPT SELECT NULL) AS turns,
    ARRAY(SELECT id FROM found UNION SELECT fact_id FROM claims WHERE turn_id = ANY(ARRAY(SELECT turn_id FROM found))) AS facts;
