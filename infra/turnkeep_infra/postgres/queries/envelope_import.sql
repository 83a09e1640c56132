-- name: owners
SELECT id, user_id FROM facts WHERE id = ANY(%(ids)s)
UNION ALL SELECT id, user_id FROM entities WHERE id = ANY(%(ids)s)
UNION ALL SELECT id, user_id FROM claims WHERE id = ANY(%(ids)s)
UNION ALL SELECT id, user_id FROM fact_verdicts WHERE id = ANY(%(ids)s)
UNION ALL SELECT id, user_id FROM insights WHERE id = ANY(%(ids)s)
UNION ALL SELECT id, user_id FROM dead_letters WHERE id = ANY(%(ids)s);

-- name: turns
SELECT id, name, channel_id, content, blanked, fingerprint, at, utc_offset, version,
    (SELECT stage FROM turn_work WHERE turn_id = turns.id) AS stage
FROM turns WHERE user_id = %(user)s;

-- name: documents
SELECT conversation_id, updated_at, ARRAY(SELECT id FROM turns WHERE conversation_id = d.conversation_id) AS sections
FROM documents d WHERE user_id = %(user)s;

-- name: tombstoned
SELECT unnest(ARRAY[turn_id, fingerprint]) FROM tombstones WHERE user_id = %(user)s;

-- name: unbury
DELETE FROM tombstones WHERE user_id = %(user)s AND turn_id = ANY(%(ids)s);

-- name: containers
SELECT 'conversations' AS section, id, (SELECT channel_id FROM documents WHERE conversation_id = v.id) AS channel_id
FROM conversations v WHERE user_id = %(user)s
UNION ALL SELECT 'channels', id, NULL FROM channels WHERE user_id = %(user)s AND id <> %(global)s;

-- name: mark_failed
UPDATE turn_work SET stage = 'failed', error = 'it had failed before it was exported' WHERE turn_id = ANY(%(ids)s);

-- name: mark_done
DELETE FROM turn_work WHERE turn_id = ANY(%(ids)s);

-- name: drop_vectors
DELETE FROM embeddings WHERE item_id = ANY(%(ids)s);

-- name: drop_stale_insight_vectors
UPDATE insights i SET model = NULL, vector = NULL FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, text text)
WHERE i.id = r.id AND i.user_id = %(user)s AND i.text <> r.text;

-- name: derived_states
SELECT id, validity, merged_into FROM facts WHERE user_id = %(user)s
UNION ALL SELECT id, NULL, merged_into FROM entities WHERE user_id = %(user)s;
