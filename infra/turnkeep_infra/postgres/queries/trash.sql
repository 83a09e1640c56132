-- What goes to the trash together bears one time, and that is how it comes back together.
-- `moment` is that time, or null to restore; `was` picks the rows to restore.

-- name: move_turns
-- A turn that went in because it had expired would go straight back, so restoring it lifts the expiry.
UPDATE turns SET trashed_at = %(moment)s, expires_at = CASE WHEN expires_at <= trashed_at THEN NULL ELSE expires_at END
WHERE id = ANY(%(ids)s) AND trashed_at IS NOT DISTINCT FROM %(was)s RETURNING id;

-- name: move_conversations
UPDATE conversations SET trashed_at = %(moment)s
WHERE id = ANY(%(ids)s) AND trashed_at IS NOT DISTINCT FROM %(was)s RETURNING id;

-- name: move_facts
UPDATE facts SET trashed_at = %(moment)s
WHERE id = ANY(%(ids)s) AND trashed_at IS NOT DISTINCT FROM %(was)s RETURNING id;

-- name: move_entities
UPDATE entities SET trashed_at = %(moment)s, version = %(version)s
WHERE id = ANY(%(ids)s) AND trashed_at IS NOT DISTINCT FROM %(was)s RETURNING id;

-- name: affected_claims
SELECT id FROM claims WHERE turn_id = ANY(%(turns)s)
UNION SELECT id FROM claims WHERE borrows && %(turns)s::uuid[]
UNION SELECT id FROM claims WHERE fact_id = ANY(%(facts)s);

-- name: facts_of_entities
SELECT DISTINCT c.fact_id FROM assignments a JOIN mentions m ON m.assignment_id = a.id JOIN claims c ON c.id = m.claim_id
WHERE a.entity_id = ANY(%(ids)s);

-- name: page
-- A turn that went with its conversation, or a fact with its entity, is not listed on its own.
SELECT * FROM (
    SELECT CASE WHEN d.id IS NULL THEN 'conversation' ELSE 'document' END AS kind, v.id AS key,
        coalesce(d.id::text, v.name) AS id, coalesce(d.name, v.name) AS text, v.trashed_at
    FROM conversations v LEFT JOIN documents d ON d.conversation_id = v.id
    WHERE v.user_id = %(user)s AND v.trashed_at IS NOT NULL
    UNION ALL
    SELECT 'turn', t.id, t.name, left(t.content, 200), t.trashed_at FROM turns t
    WHERE t.user_id = %(user)s AND t.trashed_at IS NOT NULL
      AND NOT EXISTS (SELECT FROM conversations WHERE id = t.conversation_id AND trashed_at = t.trashed_at)
    UNION ALL
    SELECT 'entity', id, id::text, name, trashed_at FROM entities
    WHERE user_id = %(user)s AND trashed_at IS NOT NULL AND merged_into IS NULL
    UNION ALL
    SELECT 'fact', f.id, f.id::text, (SELECT body ->> 'text' FROM claims WHERE id = f.claim_id), f.trashed_at
    FROM facts f
    WHERE f.user_id = %(user)s AND f.trashed_at IS NOT NULL AND f.merged_into IS NULL
      AND NOT EXISTS (SELECT FROM entities WHERE id = ANY(f.entity_ids) AND trashed_at = f.trashed_at)
) trash, LATERAL (
    SELECT trashed_at + CASE kind WHEN 'document' THEN %(document_days)s ELSE %(days)s END::float * interval '24 hours'
) AS kept(erased_after)
WHERE (trashed_at, key) > (%(at)s::timestamptz, %(key)s::uuid) AND erased_after <= coalesce(%(before)s::timestamptz, 'infinity')
ORDER BY trashed_at, key LIMIT %(limit)s;

-- name: sources_of_facts
SELECT DISTINCT unnest(borrows || turn_id) FROM claims WHERE fact_id = ANY(%(ids)s);

-- name: mentions_of_trashed
SELECT f.id AS fact_id, e.id AS entity_id, e.trashed_at,
    NOT EXISTS (
        SELECT FROM claims c JOIN turns t ON t.id = c.turn_id WHERE c.id = ANY(f.claim_ids) AND t.accepted_at >= e.trashed_at
    ) AS was_said_before,
    EXISTS (SELECT FROM turns WHERE user_id = %(user)s AND trashed_at = e.trashed_at) AS went_with_turns
FROM facts f JOIN entities e ON e.id = ANY(f.entity_ids)
WHERE f.id = ANY(%(facts)s) AND e.trashed_at IS NOT NULL;

-- name: last_trashed_at
SELECT greatest(
    (SELECT max(trashed_at) FROM turns WHERE conversation_id = %(id)s),
    (SELECT max(trashed_at) FROM facts WHERE entity_ids @> ARRAY[%(id)s::uuid])
);
