"""The one hash by which saved work is found."""

import hashlib
import json


def digest(*values: object, size: int = 8) -> str:
    """Returns the first `size` hexadecimal digits of the SHA-256 of some JSON values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:size]
