"""The certificate authorities that polyjudge's own HTTP calls trust."""

import ssl
from functools import cache

import certifi


@cache
def trusted_certificates() -> ssl.SSLContext:
    """Returns a context with the system's authorities, and with certifi's, since Python has none on some systems."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
