-- name: archive_conversations
UPDATE conversations v SET archived_at = %(now)s
WHERE user_id = %(user)s AND archived_at IS NULL AND trashed_at IS NULL AND created_at < %(before)s
  AND NOT EXISTS (SELECT FROM turns WHERE conversation_id = v.id AND accepted_at >= %(before)s)
  AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = v.id)
RETURNING id;

-- name: unmentioned_assignments
SELECT id FROM assignments a WHERE user_id = %(user)s AND NOT EXISTS (SELECT FROM mentions WHERE assignment_id = a.id);

-- name: delete_empty_entities
DELETE FROM entities e
WHERE user_id = %(user)s AND NOT EXISTS (SELECT FROM assignments WHERE entity_id = e.id OR id = e.anchor_id)
RETURNING id;
