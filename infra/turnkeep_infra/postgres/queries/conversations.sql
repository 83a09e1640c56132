-- name: page
-- With `channels`, only their turns count. Unless the newest come first, all have the same `sorted_at`.
SELECT v.id AS key, v.name AS id, v.memory, v.created_at, v.archived_at, v.trashed_at, v.sorted_at, t.*
FROM (
    SELECT v.*, s.sorted_at FROM conversations v, LATERAL (
        SELECT coalesce(
            CASE WHEN %(newest_first)s THEN (SELECT max(last_at) FROM voices_in(v.id, %(channels)s::uuid[])) END,
            %(earliest)s
        ) AS sorted_at OFFSET 0
    ) s
    WHERE v.user_id = %(user)s AND v.trashed_at IS NULL
      AND (v.id = %(only)s OR (%(only)s::uuid IS NULL AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = v.id)))
      AND (%(archived)s::boolean IS NULL OR %(archived)s = (v.archived_at IS NOT NULL))
      AND (%(channels)s::uuid[] IS NULL OR EXISTS (SELECT FROM voices_in(v.id, %(channels)s::uuid[])))
      AND (s.sorted_at < %(before)s OR (s.sorted_at = %(before)s AND v.id > %(after)s))
    ORDER BY s.sorted_at DESC, v.id LIMIT %(limit)s
) v, LATERAL (
    SELECT count(*) AS turns, min(at) AS first_at, max(at) AS last_at FROM turns
    WHERE conversation_id = v.id AND content <> '' AND trashed_at IS NULL
      AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s::uuid[]))
) t
ORDER BY v.sorted_at DESC, v.id;

-- name: channels
SELECT c.name, c.promotes,
    (SELECT count(*) FROM turns WHERE channel_id = c.id AND content <> '' AND trashed_at IS NULL) AS turns,
    (SELECT count(*) FROM facts
     WHERE user_id = c.user_id AND channel_id = c.id AND merged_into IS NULL AND NOT hidden) AS facts
FROM channels c WHERE c.user_id = %(user)s ORDER BY c.name;

-- name: set_promotes
UPDATE channels SET promotes = %(promotes)s WHERE id = %(channel)s;

-- name: by_id
SELECT * FROM conversations WHERE id = %(id)s AND user_id = %(user)s;

-- name: channel
SELECT * FROM channels WHERE id = %(id)s AND user_id = %(user)s;

-- name: turn
SELECT * FROM turns WHERE id = %(id)s AND user_id = %(user)s;

-- name: documents_in
SELECT conversation_id FROM documents WHERE channel_id = ANY(%(ids)s);

-- name: turns_in
SELECT id FROM turns WHERE conversation_id = ANY(%(ids)s) UNION SELECT id FROM turns WHERE channel_id = ANY(%(ids)s);

-- name: latest_channel
SELECT c.name FROM turns t JOIN channels c ON c.id = t.channel_id
WHERE t.conversation_id = %(id)s ORDER BY t.at DESC, t.position DESC, t.number DESC LIMIT 1;

-- name: without_memory
SELECT id FROM conversations WHERE id = ANY(%(ids)s) AND NOT memory;

-- name: set_memory
-- Changes no row if the choice is locked and differs.
INSERT INTO conversations (id, user_id, name, created_at, memory, started)
VALUES (%(id)s, %(user)s, %(name)s, %(now)s, %(memory)s, false)
ON CONFLICT (id) DO UPDATE SET memory = excluded.memory
WHERE NOT conversations.started OR conversations.memory = excluded.memory;
