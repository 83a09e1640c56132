-- name: page
SELECT d.*, v.trashed_at, (SELECT name FROM channels WHERE id = d.channel_id) AS channel,
    cardinality(s.ids) AS sections, s.ids AS section_ids,
    (SELECT count(DISTINCT fact_id) FROM claims WHERE turn_id = ANY(s.ids)) AS facts
FROM documents d JOIN conversations v ON v.id = d.conversation_id, LATERAL (
    -- The version that stands, or while there is none yet, the first.
    SELECT coalesce(array_agg(id ORDER BY position, number) FILTER (WHERE id <> ALL(d.incoming)), d.incoming) AS ids
    FROM turns WHERE conversation_id = d.conversation_id AND (trashed_at IS NULL OR v.trashed_at IS NOT NULL)
) s
WHERE d.user_id = %(user)s AND d.number > %(after)s
  AND (%(only)s::uuid IS NULL OR d.conversation_id = %(only)s)
  AND (%(status)s::text IS NULL OR d.status = %(status)s)
  AND (%(channel)s::uuid IS NULL OR d.channel_id = %(channel)s)
  AND (%(trashed)s::boolean IS NULL OR %(trashed)s = (v.trashed_at IS NOT NULL))
ORDER BY d.number LIMIT %(limit)s;

-- name: text
SELECT coalesce(string_agg(content, '' ORDER BY position, number), '') FROM turns WHERE id = ANY(%(ids)s);

-- name: add
INSERT INTO documents (
    conversation_id, user_id, id, channel_id, name, media_type, size, speaker, pages, width, height, status,
    created_at, updated_at
)
VALUES (
    %(key)s, %(user)s, %(id)s, %(channel)s, %(name)s, %(media_type)s, %(size)s, %(speaker)s, %(pages)s, %(width)s,
    %(height)s, 'ready', %(now)s, %(now)s
)
ON CONFLICT DO NOTHING;

-- name: begin_version
UPDATE documents SET status = 'processing', error = NULL, incoming = %(incoming)s, started_at = NULL, updated_at = %(now)s
WHERE conversation_id = %(key)s;

-- name: rename
UPDATE documents SET name = %(name)s, updated_at = %(now)s WHERE conversation_id = %(key)s;

-- name: incoming_versions
SELECT d.conversation_id, d.id, d.incoming, d.started_at, w.*,
    (SELECT coalesce(sum(octet_length(content)), 0) FROM turns WHERE id = ANY(d.incoming)) AS characters
FROM documents d, LATERAL (
    SELECT count(*) AS unfinished, count(*) FILTER (WHERE stage = 'accepted' AND attempted_at IS NULL) AS untouched,
        min(error) FILTER (WHERE stage = 'failed') AS error
    FROM turn_work WHERE turn_id = ANY(d.incoming)
) w
WHERE d.user_id = %(user)s AND d.status = 'processing';

-- name: mark_started
UPDATE documents SET started_at = %(now)s WHERE conversation_id = %(key)s AND started_at IS NULL;

-- name: finish_version
UPDATE documents
SET status = %(status)s, error = %(error)s, incoming = '{}', started_at = NULL, size = CASE
    WHEN %(status)s = 'ready' AND updated_at > created_at AND media_type LIKE 'text/%%'
    THEN (SELECT coalesce(sum(octet_length(content)), 0) FROM turns WHERE id = ANY(incoming)) ELSE size
END
WHERE conversation_id = %(key)s;
