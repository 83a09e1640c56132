-- name: insert
-- Two requests with the same turns in another order would deadlock, so rows go in by id. Their numbers
-- are drawn first, in the order sent.
WITH sent AS MATERIALIZED (
    SELECT r.*, nextval(pg_get_serial_sequence('turns', 'number')) AS drawn
    FROM jsonb_populate_recordset(NULL::turns, %(rows)s) AS r
), stored AS (
    INSERT INTO turns (
        id, number, user_id, channel_id, conversation_id, name, fingerprint, role, speaker, content, at,
        utc_offset, seq, metadata, tools, outcome, fact_details, door, writer, expires_at, accepted_at
    )
    SELECT
        id, drawn, %(user)s, channel_id, conversation_id, name, fingerprint, role, speaker, content, at,
        utc_offset, seq, metadata, tools, outcome, fact_details, door, writer, expires_at, %(now)s
    FROM sent
    WHERE NOT EXISTS (
        SELECT FROM tombstones
        WHERE user_id = %(user)s AND turn_id = sent.id AND fingerprint = sent.fingerprint
    )
    ORDER BY id
    ON CONFLICT (id) DO NOTHING
    RETURNING id, number
)
INSERT INTO turn_work (turn_id, user_id) SELECT id, %(user)s FROM stored ORDER BY number RETURNING turn_id;

-- name: fingerprints
SELECT id, fingerprint, true AS stored FROM turns WHERE id = ANY(%(ids)s)
UNION ALL
SELECT turn_id, fingerprint, false FROM tombstones WHERE user_id = %(user)s AND turn_id = ANY(%(ids)s);

-- name: page
SELECT * FROM turn_details t
WHERE t.user_id = %(user)s AND t.content <> '' AND (t.trashed_at IS NOT NULL) = %(trashed)s
  AND (t.conversation_id = %(conversation)s OR (
      %(conversation)s::uuid IS NULL AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id)
  ))
  AND (%(channel)s::uuid IS NULL OR t.channel_id = %(channel)s)
  AND (%(metadata)s::text IS NULL OR t.metadata @> %(metadata)s::text::jsonb)
  AND (t.at, t.position, t.number) > (%(at)s::timestamptz, %(position)s::bigint, %(number)s::bigint)
ORDER BY t.at, t.position, t.number
LIMIT %(limit)s;

-- name: by_ids
SELECT * FROM turn_details WHERE key = ANY(%(ids)s) AND user_id = %(user)s AND content <> '' AND trashed_at IS NULL
ORDER BY at, position, number;

-- name: to_extract
-- Each turn with the few before it in its conversation and channel, oldest first.
SELECT
    t.id, t.role, t.speaker, t.content, t.at, t.utc_offset, t.fact_details, t.conversation_id, t.channel_id,
    EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id) AS is_section,
    (
        SELECT coalesce(jsonb_agg(to_jsonb(p) ORDER BY p.at, p.position, p.number), '[]')
        FROM (
            SELECT id, role, speaker, content, at, utc_offset, position, number
            FROM turns
            WHERE conversation_id = t.conversation_id AND channel_id = t.channel_id AND t.fact_details IS NULL
              AND (at, position, number) < (t.at, t.position, t.number)
              AND content <> '' AND trashed_at IS NULL AND role IN ('user', 'assistant')
            ORDER BY at DESC, position DESC, number DESC
            LIMIT %(context_turns)s
        ) p
    ) AS context
FROM turns t WHERE t.id = ANY(%(ids)s) ORDER BY t.number;

-- name: set_version
UPDATE turns SET version = %(version)s WHERE id = ANY(%(ids)s) RETURNING id;

-- name: revive_conversations
UPDATE conversations SET archived_at = NULL, trashed_at = NULL
WHERE (archived_at IS NOT NULL OR trashed_at IS NOT NULL) AND id IN (
    SELECT conversation_id FROM turns
    WHERE id = ANY(%(ids)s) AND trashed_at IS NULL AND (version = 0 OR conversations.trashed_at IS NOT NULL)
);

-- name: drop_embeddings
-- Those of these turns and claims.
DELETE FROM embeddings WHERE item_id = ANY(%(ids)s);

-- name: add_embeddings
INSERT INTO embeddings (item_id, model, chunk, turn_id, user_id, vector)
SELECT item, model, chunk, turn, %(user)s, vector
FROM ROWS FROM (
    jsonb_to_recordset(%(rows)s) AS (item uuid, model text, chunk int, turn uuid), unnest(%(vectors)b::vector[])
) AS r(item, model, chunk, turn, vector)
ON CONFLICT DO NOTHING;

-- name: digests
SELECT id, encode(sha256(convert_to(content, 'UTF8')), 'hex') AS digest FROM turns WHERE id = ANY(%(ids)s);

-- name: expired
SELECT id FROM turns WHERE user_id = %(user)s AND expires_at <= %(now)s AND trashed_at IS NULL LIMIT %(limit)s;

-- name: relabel
UPDATE turns SET metadata = %(metadata)s, expires_at = %(expires_at)s WHERE id = %(id)s;

-- name: renumber
-- A turn that replaces another takes its place among those with the same time.
UPDATE turns SET number = %(number)s WHERE id = %(id)s;

-- name: unbury_content
DELETE FROM tombstones WHERE user_id = %(user)s AND turn_id = %(id)s AND fingerprint = %(fingerprint)s;

-- name: with_place
SELECT t.*, v.name AS conversation, c.name AS channel,
    EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id) AS is_section
FROM turns t JOIN conversations v ON v.id = t.conversation_id JOIN channels c ON c.id = t.channel_id
WHERE t.id = ANY(%(ids)s) AND t.user_id = %(user)s;
