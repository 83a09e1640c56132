-- How many times in a row the LLM failed on a turn and the local extractor stood in.
ALTER TABLE turns ADD llm_failures integer NOT NULL DEFAULT 0;
CREATE INDEX ON turns (user_id, number) WHERE llm_failures > 0;

CREATE TABLE llm_usage (
    day date NOT NULL,
    purpose text NOT NULL,
    calls bigint NOT NULL,
    failures bigint NOT NULL,
    prompt_tokens bigint NOT NULL,
    completion_tokens bigint NOT NULL,
    PRIMARY KEY (day, purpose)
);
