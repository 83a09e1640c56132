-- The outbox, and the present state of what it names.

-- name: queue
INSERT INTO outbox (user_id, kind, item_id)
SELECT %(user)s, kind, item_id FROM jsonb_populate_recordset(NULL::outbox, %(rows)s);

-- name: queue_everything
INSERT INTO outbox (user_id, kind, item_id)
SELECT %(user)s, kind, id FROM (
    SELECT 1, 'entity', id, number FROM entities WHERE user_id = %(user)s AND merged_into IS NULL
    UNION ALL SELECT 2, 'turn', id, number FROM turns WHERE user_id = %(user)s AND version > 0
    UNION ALL SELECT 3, 'fact', id, number FROM facts WHERE user_id = %(user)s AND merged_into IS NULL
) AS everything(rank, kind, id, number)
ORDER BY rank, number;

-- name: start_over
WITH dropped AS (DELETE FROM outbox WHERE user_id = %(user)s)
INSERT INTO outbox (user_id, kind, item_id) VALUES (%(user)s, 'wipe', %(user)s);

-- name: lift_version
-- Also for a user whom only Neo4j knows, as after restoring an older Postgres.
INSERT INTO users (id, version, purged_version) VALUES (%(user)s, %(fence)s + 1, %(fence)s + 1)
ON CONFLICT (id) DO UPDATE
SET version = greatest(users.version + 1, excluded.version),
    purged_version = greatest(users.version + 1, excluded.version);

-- name: users
SELECT id FROM users WHERE %(user)s::uuid IS NULL OR id = %(user)s;

-- name: try_lock
SELECT pg_try_advisory_xact_lock(hashtextextended(%(user)s::text, 3));

-- name: due
SELECT number, kind, item_id FROM outbox WHERE user_id = %(user)s ORDER BY number LIMIT %(limit)s;

-- name: waiting
SELECT number, kind, item_id FROM outbox WHERE item_id = ANY(%(ids)s);

-- name: finish
DELETE FROM outbox WHERE number = ANY(%(numbers)s);

-- name: stamps
SELECT t.id, t.writer, t.door, (SELECT name FROM conversations WHERE id = t.conversation_id) AS conversation
FROM turns t WHERE t.id = ANY(%(ids)s);

-- name: containers
-- A user, channel or conversation is in the graph while it has a turn, and bears the first one's stamp.
SELECT 'owner' AS kind, u.id AS key, u.name, false AS trashed, false AS archived,
    (SELECT id FROM turns WHERE user_id = u.id ORDER BY at, position, number LIMIT 1) AS turn_id
FROM users u WHERE u.id = %(user)s
UNION ALL
SELECT 'channel', c.id, c.name, false, false,
    (SELECT id FROM turns WHERE channel_id = c.id AND content <> '' ORDER BY number LIMIT 1)
FROM channels c WHERE c.id = ANY(%(channels)s)
UNION ALL
SELECT 'conversation', v.id, v.name, v.trashed_at IS NOT NULL, v.archived_at IS NOT NULL,
    (SELECT id FROM turns WHERE conversation_id = v.id AND content <> '' ORDER BY at, position, number LIMIT 1)
FROM conversations v WHERE v.id = ANY(%(conversations)s);

-- name: turns
SELECT
    t.id AS key, t.id AS turn_id, t.name AS id, t.role, t.speaker, t.at, t.conversation_id, t.channel_id,
    t.trashed_at IS NOT NULL AS trashed,
    ARRAY(
        SELECT DISTINCT (SELECT entity_id FROM assignments WHERE id = m.assignment_id)
        FROM claims c JOIN mentions m ON m.claim_id = c.id WHERE c.turn_id = t.id AND m.direct
    ) AS entities
FROM turns t WHERE t.id = ANY(%(ids)s) AND t.content <> '';

-- name: entities
SELECT
    e.id, e.name, e.type, e.base_type, e.aliases, e.roles, e.is_user, e.trashed_at IS NOT NULL AS trashed,
    coalesce(e.turn_id, (
        SELECT t.id FROM mentions m JOIN claims c ON c.id = m.claim_id JOIN turns t ON t.id = c.turn_id
        WHERE m.assignment_id = e.anchor_id ORDER BY t.number LIMIT 1
    )) AS turn_id,
    (
        SELECT coalesce(jsonb_agg(jsonb_build_object(
            'channel', (SELECT name FROM channels WHERE id = s.channel_id), 'audience', s.audience, 'text', s.text
        )), '[]')
        FROM summaries s WHERE s.entity_id = e.id AND s.text <> ''
    ) AS summaries
FROM entities e WHERE e.id = ANY(%(ids)s) AND e.merged_into IS NULL;

-- name: facts
SELECT
    d.id, d.text, d.kind, d.domain, d.relation, d.subject_id, d.object_id, d.channel, d.status, d.validity, d.tense,
    d.negated, d.confidence, d.importance, d.occurred_at, d.precision, d.ended_at, d.learned_at, d.retired_at,
    d.superseded_by, d.turn_id, d.entity_ids AS entities,
    (
        SELECT jsonb_agg(jsonb_build_object('turn', turn_id, 'start', span_start, 'end', span_end))
        FROM claims WHERE id = ANY((d.fact).claim_ids)
    ) AS sources
FROM fact_details d WHERE d.id = ANY(%(ids)s);

-- name: fact_edges
SELECT 'SUPERSEDES' AS type, superseded_by::text AS start_id, id::text AS end_id FROM facts
WHERE (id = ANY(%(ids)s) OR superseded_by = ANY(%(ids)s)) AND superseded_by IS NOT NULL
UNION ALL
SELECT 'DISPUTES', new_id::text, old_id::text FROM disputes WHERE old_id = ANY(%(ids)s) OR new_id = ANY(%(ids)s)
UNION ALL
SELECT 'LINKED_TO', fact_id::text, other_id::text FROM fact_links
WHERE (fact_id = ANY(%(ids)s) OR other_id = ANY(%(ids)s)) AND origin <> 'removed';

-- name: drop_first
-- Never a wipe: an erased user's graph must go, however long that takes.
DELETE FROM outbox WHERE number = (SELECT min(number) FROM outbox WHERE user_id = %(user)s) AND kind <> 'wipe'
RETURNING item_id;
