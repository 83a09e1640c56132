-- name: load
SELECT state FROM transcripts WHERE conversation_id = %(conversation)s AND channel_id = %(channel)s;

-- name: save
INSERT INTO transcripts (conversation_id, channel_id, user_id, state)
SELECT id, %(channel)s, user_id, %(state)s FROM conversations WHERE id = %(conversation)s AND memory
ON CONFLICT (conversation_id, channel_id) DO UPDATE SET state = excluded.state;
