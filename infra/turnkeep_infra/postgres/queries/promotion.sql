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
