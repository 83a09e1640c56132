-- name: add
INSERT INTO feedback (user_id, conversation_id, sentiment, used, expanded, corrected, suggested, created_at)
VALUES (%(user)s, %(conversation)s, %(sentiment)s, %(used)s, %(expanded)s, %(corrected)s, %(suggested)s, %(now)s)
RETURNING *;

-- name: page
SELECT * FROM feedback
WHERE conversation_id = %(conversation)s AND user_id = %(user)s AND number > %(after)s ORDER BY number LIMIT %(limit)s;
