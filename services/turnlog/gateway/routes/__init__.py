"""The routes under /api, and the OpenAPI document that describes them."""
