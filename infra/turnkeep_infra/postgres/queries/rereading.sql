-- What must outlast a new reading of stored turns.

-- name: guarded_claims
-- The claims of each fact that a person has pinned, trashed, labelled or judged, on either side of a verdict.
-- Promotion sets the label `confidence` by itself.
SELECT c.id, c.fact_id, c.body, cardinality(f.claim_ids) > 1 AS is_repeated
FROM facts f JOIN claims c ON c.fact_id = f.id
WHERE f.user_id = %(user)s AND NOT c.body ? 'turn_edited' AND (
    f.pinned OR f.trashed_at IS NOT NULL OR f.privacy IS NOT NULL OR f.labels - 'confidence' <> '{}'
    OR f.id IN (
        SELECT judged.fact_id FROM fact_verdicts v JOIN claims judged ON judged.id IN (v.claim_id, v.other_id)
        WHERE v.user_id = %(user)s AND v.judge = 'caller'
    )
);

-- name: mark_edited
-- The turn no longer has the words that these claims were read from, so none may be kept as it is.
-- The mark goes when the claim is written again.
UPDATE claims SET body = body || '{"turn_edited": true}' WHERE turn_id = ANY(%(turns)s);

-- name: last_mentions
-- The mentions of each entity that a person has worked on, if no other turn mentions it.
WITH guarded AS (
    SELECT entity_id FROM summaries WHERE user_id = %(user)s AND pinned_until > %(now)s
    UNION SELECT entity_id FROM notes WHERE user_id = %(user)s
    UNION SELECT id FROM entities WHERE user_id = %(user)s AND (chosen_name IS NOT NULL OR chosen_type IS NOT NULL)
)
SELECT a.entity_id, a.reference, c.id AS claim_id, c.turn_id
FROM claims c JOIN mentions m ON m.claim_id = c.id JOIN assignments a ON a.id = m.assignment_id
WHERE c.turn_id = ANY(%(turns)s) AND NOT c.body ? 'turn_edited' AND a.entity_id IN (
    SELECT entity_id FROM guarded g WHERE NOT EXISTS (
        SELECT FROM assignments way JOIN mentions other ON other.assignment_id = way.id
        JOIN claims elsewhere ON elsewhere.id = other.claim_id
        WHERE way.entity_id = g.entity_id AND elsewhere.turn_id <> ALL(%(turns)s)
    )
);

-- name: hand_over_assignments
-- Each `new` assignment takes over the verdicts on the `old` one, and the entities that it founded.
WITH heirs AS (SELECT * FROM jsonb_to_recordset(%(rows)s) AS r(old uuid, new uuid)),
copied AS (
    INSERT INTO entity_verdicts (user_id, kept_id, other_id, same, judge, decided_at)
    SELECT v.user_id, coalesce(kept.new, v.kept_id), coalesce(other.new, v.other_id), v.same, v.judge, v.decided_at
    FROM entity_verdicts v LEFT JOIN heirs kept ON kept.old = v.kept_id LEFT JOIN heirs other ON other.old = v.other_id
    WHERE v.user_id = %(user)s AND coalesce(kept.new, other.new) IS NOT NULL
      AND coalesce(kept.new, v.kept_id) <> coalesce(other.new, v.other_id)
    ON CONFLICT DO NOTHING
)
UPDATE entities e SET anchor_id = heirs.new FROM heirs WHERE e.anchor_id = heirs.old
RETURNING e.anchor_id, e.chosen_name;
