-- What callers write about a user or an entity by hand, outside any turn.
CREATE TABLE notes (
    user_id uuid NOT NULL REFERENCES users,
    kind text NOT NULL CHECK (kind IN ('values', 'context', 'reading', 'style')),
    -- The id of a reading's entity, or the name of a working-style field.
    name text NOT NULL,
    entity_id uuid REFERENCES entities ON DELETE CASCADE,
    text text,
    not_applicable boolean NOT NULL DEFAULT false,
    asked boolean NOT NULL DEFAULT false,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (user_id, kind, name)
);
CREATE INDEX ON notes (entity_id);

-- The version of the last change to them, which cached texts go by.
ALTER TABLE users ADD notes_version bigint NOT NULL DEFAULT 0;

-- Settings changed while the system runs. They win over the environment.
CREATE TABLE settings (
    name text PRIMARY KEY,
    value jsonb NOT NULL
);

-- Facts and sections whose cluster has been dealt with: approved as a concept, or without one, skipped.
CREATE TABLE concept_members (
    user_id uuid NOT NULL REFERENCES users,
    item_id uuid PRIMARY KEY,
    fact_id uuid REFERENCES facts ON DELETE CASCADE,
    turn_id uuid REFERENCES turns ON DELETE CASCADE,
    entity_id uuid REFERENCES entities ON DELETE CASCADE,
    CHECK (num_nonnulls(fact_id, turn_id) = 1 AND item_id = coalesce(fact_id, turn_id))
);
CREATE INDEX ON concept_members (user_id);
CREATE INDEX ON concept_members (fact_id);
CREATE INDEX ON concept_members (turn_id);
CREATE INDEX ON concept_members (entity_id);
