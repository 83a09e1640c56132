-- name: fade
-- Also brings back what has been used since it was archived.
UPDATE facts SET archived_at = CASE WHEN archived_at IS NULL THEN %(now)s END, version = %(version)s
WHERE id = ANY(ARRAY(
    SELECT id FROM facts f
    WHERE user_id = %(user)s AND merged_into IS NULL AND NOT hidden AND validity IN ('holds', 'disputed')
      AND (archived_at IS NULL) = (fact_weight(f, %(now)s, %(half_life)s) < %(least)s)
    LIMIT %(limit)s
))
RETURNING id, entity_ids, archived_at IS NOT NULL AS archived;

-- name: set_weight
UPDATE facts f SET
    strength = least(1, coalesce(%(weight)s::float, %(factor)s::float * fact_weight(f, %(now)s, %(half_life)s) + %(gain)s::float)),
    used_at = %(now)s, recall_count = recall_count + %(uses)s::int, version = %(version)s
WHERE id = ANY(%(ids)s) AND user_id = %(user)s;

-- name: follow_weight
UPDATE facts f
SET archived_at = CASE WHEN fact_weight(f, %(now)s, %(half_life)s) < %(least)s THEN coalesce(archived_at, %(now)s) END
WHERE id = ANY(%(ids)s) AND user_id = %(user)s RETURNING id, entity_ids;

-- name: mark
UPDATE facts SET pinned = coalesce(%(pinned)s, pinned), version = %(version)s,
    privacy = CASE WHEN %(set_privacy)s THEN %(privacy)s ELSE privacy END
WHERE id = %(id)s;

-- name: promotable
SELECT f.* FROM facts f JOIN channels c ON c.id = f.channel_id
WHERE f.user_id = %(user)s AND c.id <> %(global)s AND c.promotes AND f.merged_into IS NULL AND NOT f.hidden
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

-- name: replaced_by
SELECT * FROM facts WHERE superseded_by = %(id)s AND merged_into IS NULL;

-- name: move_claims
-- To a channel, or with none, back to their turn's.
UPDATE claims c SET channel_id = coalesce(%(channel)s, (SELECT channel_id FROM turns WHERE id = c.turn_id))
WHERE c.fact_id = %(id)s;

-- name: archive_conversations
UPDATE conversations v SET archived_at = %(now)s
WHERE user_id = %(user)s AND archived_at IS NULL AND trashed_at IS NULL AND created_at < %(before)s
  AND NOT EXISTS (SELECT FROM turns WHERE conversation_id = v.id AND accepted_at >= %(before)s)
  AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = v.id)
RETURNING id;

-- name: unsupported
SELECT id FROM assignments a WHERE user_id = %(user)s AND NOT EXISTS (SELECT FROM mentions WHERE assignment_id = a.id);

-- name: delete_empty_entities
DELETE FROM entities e
WHERE user_id = %(user)s AND NOT EXISTS (SELECT FROM assignments WHERE entity_id = e.id OR id = e.anchor_id)
RETURNING id;

-- name: graph_nodes
-- What the graph should hold, in the form that read.fingerprints gives.
SELECT 'fact' AS kind, id::text, concat_ws('|', text, status, channel, subject_id, jsonb_array_length(sources)) AS state
FROM fact_details WHERE user_id = %(user)s
UNION ALL SELECT 'entity', id::text, concat_ws('|', name, type) FROM entities WHERE user_id = %(user)s AND merged_into IS NULL
UNION ALL SELECT 'turn', id::text, concat_ws('|', name, conversation_id) FROM turns
WHERE user_id = %(user)s AND version > 0 AND content <> '';

-- name: record_health
WITH expired AS (DELETE FROM graph_health WHERE hour < %(now)s - interval '90 days')
INSERT INTO graph_health AS h VALUES (date_trunc('hour', %(now)s), 1, %(orphans)s, %(missing)s, %(surplus)s, %(drifted)s)
ON CONFLICT (hour) DO UPDATE SET
    users = h.users + 1, orphans = h.orphans + excluded.orphans, missing = h.missing + excluded.missing,
    surplus = h.surplus + excluded.surplus, drifted = h.drifted + excluded.drifted;

-- name: health_trend
SELECT * FROM graph_health ORDER BY hour DESC LIMIT 1000;

-- name: add_feedback
INSERT INTO feedback (user_id, conversation_id, sentiment, used, expanded, corrected, suggested, created_at)
VALUES (%(user)s, %(conversation)s, %(sentiment)s, %(used)s, %(expanded)s, %(corrected)s, %(suggested)s, %(now)s)
RETURNING *;

-- name: feedback
SELECT * FROM feedback
WHERE conversation_id = %(conversation)s AND user_id = %(user)s AND number > %(after)s ORDER BY number LIMIT %(limit)s;
