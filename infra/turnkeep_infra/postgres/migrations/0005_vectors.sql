-- Consolidated turns, claims and insights that have no vector from this model.
CREATE FUNCTION without_vector(wanted text)
RETURNS TABLE (kind text, id uuid, user_id uuid, turn_id uuid, speaker text, text text) LANGUAGE sql STABLE AS $$
    SELECT 'turn', t.id, t.user_id, t.id, t.speaker, t.content FROM turns t
    WHERE t.version > 0 AND t.content ~ '\S'
      AND NOT EXISTS (SELECT FROM embeddings WHERE item_id = t.id AND model = wanted)
      AND NOT EXISTS (SELECT FROM turn_work w WHERE w.turn_id = t.id)
    UNION ALL
    SELECT 'claim', c.id, c.user_id, c.turn_id, (SELECT t.speaker FROM turns t WHERE t.id = c.turn_id), c.body ->> 'text'
    FROM claims c WHERE NOT EXISTS (SELECT FROM embeddings WHERE item_id = c.id AND model = wanted)
    UNION ALL
    SELECT 'insight', i.id, i.user_id, NULL, NULL, i.text FROM insights i WHERE i.model IS DISTINCT FROM wanted
$$;
