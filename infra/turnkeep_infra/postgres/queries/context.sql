-- What the block for a prompt draws on, beside a recall. A view is a list of channels, or null for all of them.

-- name: instructions
-- The latest ones, in the order in which they were given. A document gives none, nor does another speaker, and
-- neither does what a caller has said is a plain fact.
SELECT id FROM (
    SELECT f.id, f.valid_from, f.number FROM facts f JOIN claims c ON c.id = f.claim_id
    WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.validity IN ('holds', 'disputed')
      AND (%(channels)s::uuid[] IS NULL OR f.channel_id = ANY(%(channels)s))
      AND 'instruction' IN (c.attribute, c.body ->> 'relation', coalesce(f.labels ->> 'kind', c.body ->> 'kind'))
      AND f.ended_at IS NULL AND f.archived_at IS NULL
      AND EXISTS (
          SELECT FROM turns t WHERE t.id = c.turn_id
            AND coalesce(f.labels ->> 'kind', t.fact_details ->> 'kind') IS DISTINCT FROM 'fact'
            AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id)
            AND (t.speaker IS NULL OR (SELECT is_user FROM entities WHERE id = c.owner_id))
      )
    ORDER BY f.valid_from DESC, f.number DESC LIMIT %(limit)s
) latest ORDER BY valid_from, number;

-- name: appointments
-- Standing facts that name a day from `since` on, which still lay ahead when they were said.
SELECT f.id FROM facts f JOIN claims c ON c.id = f.claim_id
WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.validity IN ('holds', 'disputed')
  AND (%(channels)s::uuid[] IS NULL OR f.channel_id = ANY(%(channels)s))
  AND f.occurred_at >= %(since)s AND c.body ->> 'precision' IN ('minute', 'day', 'week')
  AND (f.occurred_at > f.valid_from OR c.body ->> 'tense' = 'future') AND NOT c.body ? 'negated'
ORDER BY f.occurred_at, f.number LIMIT %(limit)s;

-- name: changed_facts
-- Facts that began or ended in a period, the latest change first.
SELECT id FROM facts
WHERE user_id = %(user)s AND merged_into IS NULL AND NOT hidden AND validity <> 'retracted'
  AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s))
  AND (valid_from BETWEEN %(since)s AND %(until)s OR ended_at BETWEEN %(since)s AND %(until)s)
ORDER BY CASE WHEN ended_at <= %(until)s THEN ended_at ELSE valid_from END DESC, number DESC LIMIT %(limit)s;

-- name: last_turns
SELECT id FROM turns
WHERE conversation_id = %(conversation)s AND content <> '' AND trashed_at IS NULL AND role IN ('user', 'assistant')
  AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s))
ORDER BY at DESC, position DESC, number DESC LIMIT %(limit)s;

-- name: setting
SELECT
    coalesce((SELECT memory FROM conversations WHERE id = %(conversation)s), true) AS has_memory,
    coalesce((SELECT utc_offset FROM turns WHERE user_id = %(user)s ORDER BY at DESC LIMIT 1), 0) AS utc_offset;
