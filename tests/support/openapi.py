"""Every answer that a test gets from the gateway must be one that its OpenAPI document allows."""

import functools
import json
import re

import jsonschema

from turnlog.gateway.app import routed
from turnlog.gateway.routes import openapi


def document(requires_sign_in=False):
    return _document(requires_sign_in)


@functools.cache
def _document(requires_sign_in):
    return json.loads(json.dumps(openapi.document(routed(None, requires_sign_in))))


def operation_of(request, requires_sign_in=False):
    for path, operations in document(requires_sign_in)["paths"].items():
        if re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), request.url.path):
            return operations.get(request.method.lower())
    return None


def checker(requires_sign_in):
    return functools.partial(check_against_document, requires_sign_in=requires_sign_in)


def check_against_document(response, requires_sign_in=False):
    if (operation := operation_of(response.request, requires_sign_in)) is None:
        return
    described = operation["responses"].get(str(response.status_code))
    assert described, f"{operation['operationId']} does not declare {response.status_code}"
    assert all(header in response.headers for header in described.get("headers", ()))
    [(media_type, content)] = described["content"].items()
    assert response.headers["content-type"].partition(";")[0] == media_type
    if media_type == openapi.JSON:
        response.read()
        schema = content["schema"] | {"components": document()["components"]}
        jsonschema.Draft202012Validator(schema).validate(response.json())
    if response.is_success and "authorization" not in response.request.headers:
        assert {} in operation.get("security", [{}])
