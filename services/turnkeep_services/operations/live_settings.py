"""Settings that are changed while the system runs. Every process sees a change within a second of its next work."""

from importlib.util import find_spec
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.operations import Setting
from turnkeep_schemas.recall import Technique
from turnkeep_schemas.settings import ADJUSTABLE, Settings
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.runtime import Runtime


def list_settings(runtime: Runtime) -> list[Setting]:
    runtime.refresh_settings()
    found = []
    for name in ADJUSTABLE:
        field, value, configured = (
            Settings.model_fields[name],
            getattr(runtime.settings, name),
            getattr(runtime.configured, name),
        )
        choices = list(get_args(Technique if name == "recall_techniques" else field.annotation))
        found.append(
            Setting(
                name=name,
                value=value,
                configured=configured,
                changed=value != configured,
                description=field.description or "",
                choices=choices,
                unavailable=_find_unavailable(runtime.settings) if name == "recall_techniques" else {},
            )
        )
    return found


def _find_unavailable(settings: Settings) -> dict[str, str]:
    needs = {}
    if not find_spec("sentence_transformers"):
        needs["rerank"] = "the extra `sentence-transformers`"
    if not settings.llm_url:
        needs["hyde"] = "an LLM"
    return needs


def _checked(name: str, value: Any) -> Any:
    if name not in ADJUSTABLE:
        raise InvalidInput.at(name, f"cannot be changed while the system runs; these can: {', '.join(ADJUSTABLE)}")
    try:
        value = (
            None
            if value is None
            else TypeAdapter(Settings.model_fields[name].rebuild_annotation()).validate_python(value)
        )
    except ValidationError as error:
        raise InvalidInput.from_validation({**e, "loc": (name, *e["loc"])} for e in error.errors()) from None
    if name == "recall_techniques" and value and not value.get("keywords", True) and not value.get("vectors", True):
        raise InvalidInput.at(name, "`keywords` and `vectors` cannot both be off")
    return value


def change_settings(runtime: Runtime, values: dict[str, Any], origin: Origin) -> list[Setting]:
    """All of them or none. Null gives a setting back to the environment."""
    checked = {name: _checked(name, value) for name, value in values.items()}
    with runtime.db.transaction() as tx:
        tx.run(queries.settings.save, values=as_json(checked))
        # Whatever the level, or switching the trail off and on again would leave no trace.
        trail = Trail(runtime, None, origin)
        trail.add("settings.changed", level="off", values=checked)
        trail.write(tx)
    return list_settings(runtime)
