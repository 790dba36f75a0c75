"""Checks the machine instructions against plain Python. It is also run as a script, for another processor."""

import random

import numpy as np

from ohhell_env.kernels.cache import KernelCache
from ohhell_env.kernels.compile import kernel
from ohhell_env.kernels.intrinsics import LANES, count, deposit, extract, highest, lowest, store_bits, store_scaled


@kernel
def bit_facts(bits, among):
    return count(bits), lowest(bits), highest(bits), extract(bits, among), deposit(bits, among)


@kernel
def store_both(out, at, bits, numbers):
    store_bits(out, at, bits)
    store_scaled(out, at + LANES, numbers, 1, 0.25)


def plain_bit_facts(bits, among):
    members, places = ([place for place in range(63) if word >> place & 1] for word in (bits, among))
    extracted = sum(1 << index for index, place in enumerate(places) if place in members)
    deposited = sum(1 << place for index, place in enumerate(places) if index in members)
    return len(members), min(members, default=64), max(members, default=-1), extracted, deposited


def mismatches():
    chance, numbers = random.Random(0), np.arange(LANES + 1, dtype=np.int16)
    words = [0, 1, 2**63 - 1, *(chance.getrandbits(chance.randint(1, 63)) for _ in range(30))]
    wrong = [
        (bits, among) for bits in words for among in words if bit_facts(bits, among) != plain_bit_facts(bits, among)
    ]
    for bits in words:
        out = np.full(2 * LANES + 2, 9, np.float32)
        store_both(out, 1, bits, numbers)
        if out.tolist() != [9, *(bits >> place & 1 for place in range(LANES)), *numbers[1:] / 4, 9]:
            wrong.append(bits)
    return wrong


if __name__ == "__main__":
    KernelCache.load_overload = lambda *_: None  # a kernel from the cache cannot show its instructions
    print(mismatches(), "\tpext" in bit_facts.inspect_asm(bit_facts.signatures[0]))
