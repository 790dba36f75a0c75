"""Checks the machine instructions against plain Python. It is also run as a script, for another processor."""

import random

import numpy as np

from ohhell_env.kernels.cache import KernelCache
from ohhell_env.kernels.compile import kernel
from ohhell_env.kernels.intrinsics import LANES, count, deposit, extract, highest, lowest, store_bits, store_scaled


@kernel
def bit_facts(bits, among, suit, index):
    return count(bits), lowest(bits), highest(bits), extract(bits, suit), deposit(1 << index, among)


@kernel
def store_both(out, at, bits, numbers):
    store_bits(out, at, bits)
    store_scaled(out, at + LANES, numbers, 1, 0.25)


def plain_bit_facts(bits, among, suit, index):
    members, places, ranks = ([place for place in range(63) if word >> place & 1] for word in (bits, among, suit))
    extracted = sum(1 << rank for rank, place in enumerate(ranks) if place in members)
    return len(members), min(members, default=64), max(members, default=-1), extracted, 1 << places[index]


def mismatches():
    chance, numbers = random.Random(0), np.arange(LANES + 1, dtype=np.int16)
    words = [0, 1, 2**63 - 1, *(chance.getrandbits(chance.randint(1, 63)) for _ in range(30))]
    cases = [
        (chance.choice(words), among, chance.choice([0, chance.getrandbits(14)]) << chance.randrange(49), index)
        for among in words
        for index in range(among.bit_count())
    ]
    wrong = [case for case in cases if bit_facts(*case) != plain_bit_facts(*case)]
    for bits in words:
        out = np.full(2 * LANES + 2, 9, np.float32)
        store_both(out, 1, bits, numbers)
        if out.tolist() != [9, *(bits >> place & 1 for place in range(LANES)), *numbers[1:] / 4, 9]:
            wrong.append(bits)
    return wrong


if __name__ == "__main__":
    KernelCache.load_overload = lambda *_: None  # a kernel from the cache cannot show its instructions
    print(mismatches(), "\tpext" in bit_facts.inspect_asm(bit_facts.signatures[0]))
