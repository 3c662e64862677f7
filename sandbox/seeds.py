"""Seeds derived from names, so that no draw depends on how many draws came before it."""

from hashlib import blake2b


def derive_seed(*parts: str | int) -> int:
    """Return a 63-bit seed (the most that SQLite stores) that depends on every part and on nothing else."""
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest()) >> 1
