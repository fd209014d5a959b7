"""Checks a log's commitment and chain, from docs/audit.md and the standard library alone.

    python examples/verify.py LOG [RECEIPT]

It does not know the rules, so it cannot tell whether the moves were legal.
"""

import hashlib
import hmac
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def mac(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, "sha256")


def draws(secret: bytes, entropy: list[str], stream: int, bounds: list[int]) -> list[int]:
    """What a dice stream gives for these bounds, one after another."""
    key = mac(secret, b"turnlog dice " + canonical(entropy))

    def words() -> Iterator[int]:
        for number in range(2**64):
            place = stream.to_bytes(8, "big") + number.to_bytes(8, "big")
            block = hashlib.shake_256(key + place).digest(128)
            yield from (int.from_bytes(block[at : at + 4], "big") for at in range(0, 128, 4))

    source = words()
    return [next(w for w in source if w < 2**32 - 2**32 % bound) % bound for bound in bounds]


def fault_in(records: list[Any], receipt: str | None) -> str | None:
    header, *commits = records
    if header["format"] != 1:
        return "this verifier reads format 1"
    secret = bytes.fromhex(header["secret"])
    if hashlib.sha256(secret).hexdigest() != header["commitment"]:
        return "the secret is not the one that was committed to"
    if hashlib.sha256(canonical(header.pop("content"))).hexdigest() != header["pack"]:
        return "the pack is not the one that the header names"
    key = mac(secret, b"turnlog chain")
    heads = [mac(key, canonical(header)).hex()]
    for version, commit in enumerate(commits, 1):
        claimed = commit.pop("head")
        heads.append(mac(key, heads[-1].encode() + canonical(commit)).hex())
        if commit["version"] != version or claimed != heads[-1]:
            return f"the chain breaks at commit {version}"
    if not commits or commits[0]["events"][0]["commitment"] != header["commitment"]:
        return "the match was created under another commitment"
    if not any(event["type"] == "MatchEnded" for event in commits[-1]["events"]):
        return "the log stops before the match's end"
    if receipt is not None and receipt not in heads[1:]:
        return "the receipt is not in the chain"
    return None


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit("usage: verify.py LOG [RECEIPT]")
    try:
        lines = Path(sys.argv[1]).read_bytes().splitlines()
        fault = fault_in([json.loads(line) for line in lines if line.strip()], [*sys.argv, None][2])
    except OSError as error:
        sys.exit(f"{sys.argv[1]}: {error.strerror}")
    except (ValueError, LookupError, TypeError) as error:
        sys.exit(f"{sys.argv[1]}: not a log in plain JSON Lines ({type(error).__name__}: {error})")
    print(fault or "the commitment and the chain hold")
    sys.exit(1 if fault else 0)
