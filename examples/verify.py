"""Checks a log's commitment and chain, from docs/audit.md and the standard library alone.

    python examples/verify.py LOG [RECEIPT] [--key HEX]

It also checks the seal, if PyNaCl is installed. It does not know the rules, so it cannot
tell whether the moves were legal.
"""

import argparse
import hashlib
import hmac
import json
import sys
from collections.abc import Iterator
from importlib.util import find_spec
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


def seal_holds(seal: dict[str, str], head: str) -> bool:
    from nacl.exceptions import BadSignatureError
    from nacl.signing import VerifyKey

    key = VerifyKey(bytes.fromhex(seal["key"]))
    try:
        key.verify(b"turnlog seal " + head.encode(), bytes.fromhex(seal["signature"]))
    except (BadSignatureError, ValueError):
        return False
    return True


def fault_in(records: list[Any], receipt: str | None, public_key: str | None = None) -> str | None:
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
    seal = commits[-1].pop("seal", None)
    if public_key is not None and (seal or {}).get("key") != public_key.lower():
        return "the log is not sealed with that key"
    unsealed_head = mac(key, heads[-2].encode() + canonical(commits[-1])).hex()
    if seal and (public_key or find_spec("nacl")) and not seal_holds(seal, unsealed_head):
        return "the seal is broken"
    return None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage="verify.py LOG [RECEIPT] [--key HEX]")
    parser.add_argument("log", nargs="?")
    parser.add_argument("receipt", nargs="?")
    parser.add_argument("--key")
    given = parser.parse_args()
    if given.log is None:
        sys.exit(parser.format_usage())
    try:
        lines = Path(given.log).read_bytes().splitlines()
        fault = fault_in(
            [json.loads(line) for line in lines if line.strip()], given.receipt, given.key
        )
    except OSError as error:
        sys.exit(f"{given.log}: {error.strerror}")
    except ImportError:
        sys.exit("--key needs the package PyNaCl")
    except (ValueError, LookupError, TypeError) as error:
        sys.exit(f"{given.log}: not a log in plain JSON Lines ({type(error).__name__}: {error})")
    print(fault or f"the commitment and the chain hold{', and so does the seal' * bool(given.key)}")
    sys.exit(1 if fault else 0)
