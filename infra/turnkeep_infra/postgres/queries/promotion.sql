-- name: promotable
SELECT f.* FROM facts f JOIN channels c ON c.id = f.channel_id
WHERE f.user_id = %(user)s AND c.id <> %(global)s AND c.promotes AND f.merged_into IS NULL AND NOT f.hidden
  AND f.number > %(after)s
  AND f.validity = 'holds' AND f.archived_at IS NULL AND f.privacy IS DISTINCT FROM 'private'
  AND NOT EXISTS (SELECT FROM facts WHERE merged_into = f.id AND privacy = 'private')
  -- What is true in one channel must not retire what is true everywhere.
  AND NOT EXISTS (
      SELECT FROM claims mine JOIN claims theirs USING (owner_id, attribute, topic) JOIN facts g ON g.id = theirs.fact_id
      WHERE mine.id = f.claim_id AND theirs.channel_id = %(global)s AND g.validity IN ('holds', 'disputed') AND (
          theirs.body -> 'negated' IS DISTINCT FROM mine.body -> 'negated'
          OR (mine.body -> 'slot' ? 'holds' AND theirs.body -> 'slot' -> 'value' <> mine.body -> 'slot' -> 'value')
      )
  )
  AND NOT EXISTS (
      SELECT FROM claims mine JOIN claims theirs ON theirs.owner_id = mine.owner_id AND theirs.terms && mine.ending_terms
      WHERE mine.id = f.claim_id AND theirs.channel_id = %(global)s
  )
  AND (f.recall_count >= %(recalls)s OR (cardinality(f.claim_ids) >= %(conversations)s AND (
      SELECT count(DISTINCT t.conversation_id) FROM claims l JOIN turns t ON t.id = l.turn_id
      WHERE l.id = ANY(f.claim_ids)
  ) >= %(conversations)s))
ORDER BY f.number LIMIT %(limit)s;

-- name: promoted
-- The facts in `_global` that were said in another channel.
SELECT DISTINCT l.fact_id FROM channels c JOIN turns t ON t.channel_id = c.id JOIN claims l ON l.turn_id = t.id
WHERE c.user_id = %(user)s AND c.id <> %(global)s AND l.channel_id = %(global)s AND l.fact_id IS NOT NULL;

-- name: by_ids
SELECT * FROM facts WHERE id = ANY(%(ids)s) AND merged_into IS NULL;

-- name: claims_to_judge
SELECT f.id AS fact_id, c.body ->> 'text' AS text, coalesce((c.body -> 'sensitive')::boolean, false) AS is_marked,
    array_remove(ARRAY[c.body ->> 'domain', f.labels ->> 'domain'], NULL) AS domains,
    ARRAY(SELECT unnest(roles) FROM entities WHERE id = ANY(f.entity_ids) AND NOT is_user) AS roles
FROM facts f JOIN claims c ON c.fact_id = f.id WHERE f.id = ANY(%(ids)s);

-- name: turns_nearby
-- The turns that said these facts, and what people said just before and after. Each comes once, with its facts.
WITH nearby AS (
    SELECT near.id, array_agg(DISTINCT c.fact_id) AS fact_ids
    FROM claims c JOIN turns t ON t.id = c.turn_id, LATERAL (
        (
            SELECT id FROM turns
            WHERE conversation_id = t.conversation_id AND channel_id = t.channel_id AND role = 'user'
              AND (at, position, number) <= (t.at, t.position, t.number)
            ORDER BY at DESC, position DESC, number DESC LIMIT 1 + %(before)s
        ) UNION ALL (
            SELECT id FROM turns
            WHERE conversation_id = t.conversation_id AND channel_id = t.channel_id AND role = 'user'
              AND (at, position, number) > (t.at, t.position, t.number)
            ORDER BY at, position, number LIMIT %(after)s
        )
    ) near
    WHERE c.fact_id = ANY(%(ids)s) GROUP BY near.id
)
SELECT fact_ids, (SELECT content FROM turns WHERE id = nearby.id) AS content FROM nearby;

-- name: replaced_by
SELECT * FROM facts WHERE superseded_by = %(id)s AND merged_into IS NULL;

-- name: move_claims
-- To a channel, or with none, back to their turn's.
UPDATE claims c SET channel_id = coalesce(%(channel)s, (SELECT channel_id FROM turns WHERE id = c.turn_id))
WHERE c.fact_id = %(id)s;
