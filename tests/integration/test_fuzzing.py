"""Schemathesis sends every route what its schema allows, and what it does not."""

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.support.furnished import furnish
from turnkeep.api import app
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime

SCHEMA = schemathesis.openapi.from_dict(app.create(Runtime(Settings())).openapi())
# These take no input, and would go through all that the other tests have stored.
SWEEPING = ["reprocess_all_turns", "rebuild_graph", "reembed", "get_health", "get_readiness"]
# A setting that it happened to change would hold for every later test.
LASTING = ["edit_settings"]
OPERATIONS = [found.ok() for found in SCHEMA.exclude(operation_id=SWEEPING + LASTING).get_all_operations()]


@pytest.fixture(scope="module")
def target(make_lasting_memory):
    memory = make_lasting_memory()
    furnish(memory)
    return memory


# Not `SCHEMA.parametrize()`: its tests share one id, and pytest-xdist would run only the first.
@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
@settings(max_examples=10)
@given(data=st.data())
def test_no_request_gets_a_500_or_a_reply_outside_the_spec(operation, target, data):
    case = data.draw(st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode]))
    if "user" in (case.path_parameters or {}) and case.method.upper() != "DELETE":
        case.path_parameters["user"] = target.name
    case.call_and_validate(
        app=target.http.app,
        headers={"Authorization": target.http.headers["Authorization"]},
        checks=[not_a_server_error, content_type_conformance, response_schema_conformance],
    )
