-- name: facts_as_said
-- Every fact that was true at some time, briefly, in the order in which it was last said.
-- With `latest`: only that many of the latest facts, and those whose kind was set by hand.
SELECT f.id, f.number, c.body ->> 'text' AS text, coalesce(f.labels ->> 'kind', c.body ->> 'kind', 'fact') AS kind,
    coalesce(c.body ->> 'tense', 'current') AS tense, coalesce((c.body -> 'negated')::boolean, false) AS negated,
    c.body ->> 'relation' AS relation, c.body ->> 'precision' AS precision, f.occurred_at, f.labels,
    f.validity, f.reason, f.superseded_by, f.entity_ids,
    f.archived_at IS NOT NULL AS archived, (SELECT name FROM channels WHERE id = f.channel_id) AS channel,
    (SELECT is_user FROM entities WHERE id = f.subject_id) AS about_the_user, t.speaker, t.utc_offset,
    (SELECT is_user OR t.speaker = ANY(name || aliases) FROM entities WHERE id = f.subject_id)
        AS about_its_speaker,
    t.at AS first_said_at, last.at AS said_at, last.accepted_at
FROM facts f JOIN claims c ON c.id = f.claim_id JOIN turns t ON t.id = c.turn_id, LATERAL (
    SELECT s.at, s.position, s.number, s.accepted_at, l.span_start FROM claims l JOIN turns s ON s.id = l.turn_id
    WHERE l.id = ANY(f.claim_ids) ORDER BY s.at DESC, s.position DESC, s.number DESC LIMIT 1
) last
WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.validity <> 'retracted'
  AND (%(channels)s::uuid[] IS NULL OR f.channel_id = ANY(%(channels)s))
  AND (%(latest)s::integer IS NULL OR f.labels ? 'kind' OR f.number > coalesce(
      (SELECT number FROM facts WHERE user_id = %(user)s ORDER BY number DESC OFFSET %(latest)s::integer LIMIT 1), 0
  ))
ORDER BY last.at, last.position, last.number, last.span_start;

-- name: fact_of_turn
SELECT fact_id FROM claims WHERE turn_id = %(turn)s;
