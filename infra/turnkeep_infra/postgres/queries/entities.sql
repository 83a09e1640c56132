-- name: add_assignments
INSERT INTO assignments (id, user_id, reference)
SELECT id, %(user)s, reference FROM jsonb_populate_recordset(NULL::assignments, %(rows)s)
ON CONFLICT DO NOTHING RETURNING id;

-- name: add_keys
INSERT INTO assignment_keys
SELECT %(user)s, key, assignment_id FROM jsonb_populate_recordset(NULL::assignment_keys, %(rows)s)
ON CONFLICT DO NOTHING;

-- name: drop_outdated_keys
-- Gives a row if there were any: the keys that an earlier version made.
WITH outdated AS (UPDATE users SET needs_name_keys = false WHERE id = %(user)s AND needs_name_keys RETURNING id),
    dropped AS (DELETE FROM assignment_keys WHERE user_id = (SELECT id FROM outdated))
SELECT FROM outdated;

-- name: every_wording
SELECT a.id, a.reference, (SELECT min(chosen_name) FROM entities WHERE anchor_id = a.id) AS chosen_name
FROM assignments a WHERE a.user_id = %(user)s;

-- name: neighbours
-- Assignments that could bear on these: by keys that meet, a shared entity or a verdict.
SELECT met.assignment_id
FROM (
    SELECT DISTINCT translate(key, '<>', '><') AS key FROM assignment_keys
    WHERE assignment_id = ANY(%(ids)s) AND (%(with_seekers)s OR left(key, 1) <> '>')
) partner, LATERAL (
    SELECT assignment_id FROM assignment_keys WHERE user_id = %(user)s AND key = partner.key
    ORDER BY assignment_id LIMIT %(most)s
) met
UNION
SELECT id FROM assignments
WHERE entity_id = ANY(ARRAY(SELECT DISTINCT entity_id FROM assignments WHERE id = ANY(%(ids)s)))
UNION SELECT other_id FROM entity_verdicts WHERE kept_id = ANY(%(ids)s)
UNION SELECT kept_id FROM entity_verdicts WHERE other_id = ANY(%(ids)s);

-- name: unmentioned
SELECT id FROM assignments a
WHERE id = ANY(%(ids)s) AND NOT EXISTS (SELECT FROM mentions WHERE assignment_id = a.id);

-- name: delete_assignments
DELETE FROM assignments WHERE id = ANY(%(ids)s) RETURNING entity_id;

-- name: assignments
SELECT id, reference, entity_id FROM assignments WHERE id = ANY(%(ids)s);

-- name: verdicts
SELECT kept_id, other_id, same FROM entity_verdicts WHERE kept_id = ANY(%(ids)s) ORDER BY decided_at, kept_id;

-- name: parted_assignments
SELECT id, reference, entity_id FROM assignments a
WHERE id = ANY(%(ids)s) AND (
    EXISTS (SELECT FROM entity_verdicts WHERE kept_id = a.id AND NOT same)
    OR EXISTS (SELECT FROM entity_verdicts WHERE other_id = a.id AND NOT same)
)
ORDER BY id;

-- name: copy_partings
INSERT INTO entity_verdicts (user_id, kept_id, other_id, same, judge, decided_at)
SELECT user_id, %(heir)s::uuid, other_id, same, judge, decided_at FROM entity_verdicts
WHERE kept_id = %(old)s AND other_id <> %(heir)s AND NOT same
UNION ALL
SELECT user_id, kept_id, %(heir)s::uuid, same, judge, decided_at FROM entity_verdicts
WHERE other_id = %(old)s AND kept_id <> %(heir)s AND NOT same
ON CONFLICT DO NOTHING;

-- name: to_resolve
SELECT * FROM entities WHERE id = ANY(%(ids)s)
UNION SELECT * FROM entities WHERE anchor_id = ANY(%(assignments)s);

-- name: save
INSERT INTO entities (
    id, user_id, anchor_id, turn_id, name, type, base_type, aliases, roles, is_user, created_at, version
)
SELECT
    r.id, %(user)s, r.anchor_id,
    (
        SELECT t.id FROM mentions m JOIN claims c ON c.id = m.claim_id JOIN turns t ON t.id = c.turn_id
        WHERE m.assignment_id = r.anchor_id AND r.turn_id IS NULL ORDER BY t.number LIMIT 1
    ),
    r.name, r.type, r.base_type, r.aliases, r.roles, r.is_user, %(now)s, %(version)s
FROM jsonb_populate_recordset(NULL::entities, %(rows)s) AS r
ON CONFLICT (id) DO UPDATE SET
    anchor_id = excluded.anchor_id, merged_into = NULL, name = excluded.name, type = excluded.type,
    base_type = excluded.base_type, aliases = excluded.aliases, roles = excluded.roles,
    is_user = excluded.is_user, version = excluded.version;

-- name: absorb
-- Its names now live in the entity that took it in, and must not outlast an erasure there.
WITH absorbed AS (
    UPDATE entities e
    SET merged_into = r.merged_into, name = '', aliases = '{}', roles = '{}', version = %(version)s
    FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, merged_into uuid) WHERE e.id = r.id
    RETURNING e.id
), revisions AS (
    DELETE FROM summary_revisions WHERE entity_id IN (SELECT id FROM absorbed)
)
DELETE FROM summaries WHERE entity_id IN (SELECT id FROM absorbed) AND pinned_until IS NULL;

-- name: delete
DELETE FROM entities WHERE id = ANY(%(ids)s);

-- name: assign
UPDATE assignments a SET entity_id = r.entity_id, reason = r.reason
FROM jsonb_populate_recordset(NULL::assignments, %(rows)s) AS r WHERE a.id = r.id;

-- name: set_suggestions
WITH standing AS (SELECT * FROM jsonb_populate_recordset(NULL::merge_suggestions, %(rows)s)),
withdrawn AS (
    DELETE FROM merge_suggestions
    WHERE (first_id = ANY(%(entities)s) OR second_id = ANY(%(entities)s)) AND id NOT IN (SELECT id FROM standing)
      -- The doubt is the second one's, so it stays if that was not looked at, unless the first is merged away.
      AND (second_id = ANY(%(entities)s) OR (SELECT merged_into FROM entities WHERE id = first_id) IS NOT NULL)
)
INSERT INTO merge_suggestions (id, user_id, first_id, second_id, reason)
SELECT id, %(user)s, first_id, second_id, reason FROM standing ON CONFLICT DO NOTHING;

-- name: page
-- One that only things in the trash mention is in the trash with them.
SELECT
    e.id, e.number, e.name, e.type, e.base_type, e.aliases, e.roles, e.is_user, e.created_at, e.trashed_at,
    s.texts ->> 'private' AS summary, s.texts ->> 'public' AS public_summary
FROM entities e
LEFT JOIN LATERAL (
    SELECT jsonb_object_agg(audience, nullif(text, '')) AS texts FROM summaries
    WHERE entity_id = e.id AND channel_id IN (%(channel)s, %(global)s)
    GROUP BY channel_id ORDER BY channel_id = %(global)s LIMIT 1
) s ON true
WHERE e.user_id = %(user)s AND e.merged_into IS NULL AND e.number > %(after)s
  AND (%(ids)s::uuid[] IS NULL OR e.id = ANY(%(ids)s))
  AND (%(type)s::text IS NULL OR %(type)s IN (e.type, e.base_type))
  AND (%(trashed)s::boolean IS NULL OR %(trashed)s = (e.trashed_at IS NOT NULL OR (
      SELECT true FROM assignments a JOIN mentions m ON m.assignment_id = a.id
      WHERE a.entity_id = e.id
        AND (SELECT NOT f.hidden FROM claims c JOIN facts f ON f.id = c.fact_id WHERE c.id = m.claim_id)
      LIMIT 1
  ) IS NULL))
ORDER BY e.number LIMIT %(limit)s;

-- name: partly_seen
-- Those of these entities that are referred to in some way only outside the view, with the references inside it.
-- Every view knows the user. A user with no channel outside the view costs no search.
WITH judged AS MATERIALIZED (
    SELECT a.id, a.entity_id, a.reference, a.reference ? 'is_user' OR (
        SELECT true FROM mentions m
        WHERE m.assignment_id = a.id AND (SELECT channel_id FROM claims WHERE id = m.claim_id) = ANY(%(channels)s)
        LIMIT 1
    ) IS NOT NULL AS is_seen
    FROM assignments a
    WHERE a.entity_id = ANY(%(ids)s)
      AND EXISTS (SELECT FROM channels WHERE user_id = %(user)s AND id <> ALL(%(channels)s))
)
SELECT e.id, e.name, e.type, e.base_type, e.aliases, e.chosen_name IS NOT NULL AS has_chosen_name,
    e.chosen_type IS NOT NULL AS has_chosen_type,
    (SELECT coalesce(name, '') FROM users WHERE id = %(user)s) AS user_name,
    coalesce(jsonb_agg(j.reference ORDER BY j.id) FILTER (WHERE j.is_seen), '[]') AS seen
FROM judged j JOIN entities e ON e.id = j.entity_id
GROUP BY e.id HAVING NOT bool_and(j.is_seen);

-- name: successor
SELECT coalesce(merged_into, id) FROM entities WHERE id = %(id)s AND user_id = %(user)s;
