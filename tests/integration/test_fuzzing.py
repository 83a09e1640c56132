"""Schemathesis sends every route what its schema allows, and what it does not."""

import pytest
import schemathesis
from hypothesis import settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.support.furnished import furnish
from turnkeep.api import app
from turnkeep_schemas.settings import Settings
from turnkeep_services.runtime import Runtime

SCHEMA = schemathesis.openapi.from_dict(app.create(Runtime(Settings())).openapi())
SCHEMA.config.phases.coverage.enabled = False
# These take no input, and would go through all that the other tests have stored.
SWEEPING = ["reprocess_all_turns", "rebuild_graph", "reembed", "get_health", "get_readiness"]
# A setting that it happened to change would hold for every later test.
LASTING = ["change_settings"]


@pytest.fixture(scope="module")
def target(make_lasting_memory):
    memory = make_lasting_memory()
    furnish(memory)
    return memory


@SCHEMA.exclude(operation_id=SWEEPING + LASTING).parametrize()
@settings(max_examples=20)
def test_no_request_gets_a_500_or_a_reply_outside_the_spec(case, target):
    if "user" in (case.path_parameters or {}) and case.method.upper() != "DELETE":
        case.path_parameters["user"] = target.name
    case.call_and_validate(
        app=target.http.app,
        headers={"Authorization": target.http.headers["Authorization"]},
        checks=[not_a_server_error, content_type_conformance, response_schema_conformance],
    )
