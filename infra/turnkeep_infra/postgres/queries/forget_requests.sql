-- What a request to forget, made in a turn, can reach.

-- name: fresh_turns
-- The chat turns among these that were never consolidated. Each comes with the last user's turn among the few
-- before it: the same speaker's for a user's turn, and anyone's for a reply.
SELECT t.id, t.role, t.content, last.id AS last_id, last.content AS last_content,
    last.trashed_at IS NOT NULL AS last_is_trashed
FROM turns t LEFT JOIN LATERAL (
    SELECT * FROM (
        SELECT id, role, speaker, content, trashed_at, at, position, number FROM turns
        WHERE conversation_id = t.conversation_id AND channel_id = t.channel_id AND fact_details IS NULL
          AND (at, position, number) < (t.at, t.position, t.number) AND content <> '' AND role IN ('user', 'assistant')
        ORDER BY at DESC, position DESC, number DESC LIMIT %(reach)s
    ) recent
    WHERE role = 'user' AND (t.role = 'assistant' OR speaker IS NOT DISTINCT FROM t.speaker)
    ORDER BY at DESC, position DESC, number DESC LIMIT 1
) last ON true
WHERE t.id = ANY(%(ids)s) AND t.version = 0 AND t.role IN ('user', 'assistant') AND t.content <> ''
  AND t.fact_details IS NULL AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id)
ORDER BY t.at, t.position, t.number;

-- name: turns_between
SELECT t.id, t.role, t.content
FROM turns first, turns last, turns t
WHERE first.id = %(first)s AND last.id = %(last)s
  AND t.conversation_id = last.conversation_id AND t.channel_id = last.channel_id AND t.content <> ''
  AND (t.at, t.position, t.number) > (first.at, first.position, first.number)
  AND (t.at, t.position, t.number) < (last.at, last.position, last.number)
ORDER BY t.at, t.position, t.number;

-- name: said_before
-- The facts in the view of a turn's channel that its speaker said before it, and has not said since.
SELECT f.id, c.body ->> 'text' AS text, c.attribute, c.topic,
    f.validity IN ('ended', 'retracted') AS has_ended,
    coalesce((c.body #> '{slot,owner,speaker}')::boolean, false)
        AND c.body #>> '{slot,owner,name}' IS NOT DISTINCT FROM asking.speaker AS is_own,
    ARRAY(SELECT unnest(aliases || name) FROM entities WHERE id = ANY(f.entity_ids) AND NOT is_user) AS names,
    ARRAY(
        SELECT a.reference ->> 'role' FROM assignments a
        WHERE a.entity_id = f.subject_id AND a.reference ? 'role' AND (a.reference #> '{of,speaker}')::boolean
          AND a.reference #>> '{of,name}' IS NOT DISTINCT FROM asking.speaker
    ) AS roles
FROM turns asking, facts f JOIN claims c ON c.id = f.claim_id
WHERE asking.id = %(turn)s AND f.user_id = %(user)s AND f.channel_id IN (asking.channel_id, %(global)s)
  AND f.merged_into IS NULL AND NOT f.hidden
  -- A key that cannot see `_global` cannot have anything forgotten there.
  AND (f.channel_id = asking.channel_id OR NOT EXISTS (
      SELECT FROM api_keys WHERE name = asking.writer AND '_global' <> ALL(channels)
  ))
  AND (
    SELECT bool_and((t.at, t.position, t.number) < (asking.at, asking.position, asking.number))
        AND bool_or(
            t.speaker IS NOT DISTINCT FROM asking.speaker
            AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id)
        )
    FROM claims s JOIN turns t ON t.id = s.turn_id WHERE s.id = ANY(f.claim_ids)
  );
