"""Any bytes give readings or a PasserbyError: no other exception, no hang, no large allocation."""

import os
import random
import re
from pathlib import Path

from capped import run_capped
from formats import SAMPLES

from passerby import PasserbyError

ROUNDS = int(os.environ.get("PASSERBY_FUZZ_ROUNDS", "50"))
WORDS = [b"", b"0", b"-1", b"nan", b"inf", b"1e999", b"4000000", b"9" * 12, b"9" * 30, b"9" * 5000]
WORDS += [bytes([sign]) for sign in b"\0\n\"'[{,:&*!\\"] + [b"0x", b"._", b"<<", b"=", b"? "]
SIZES = [b"\0" * 4, b"\xff" * 4, b"\xff" * 8, b"\0\0\0\x1f", b"\x1f\0\0\0", b"\xff\xff\xff\x7f"]


def mutated(data, chance):
    for _ in range(chance.randint(1, 3)):
        words = [word.span() for word in re.finditer(rb"\d+|[^\0 \d]{1,4}", data)]  # not padding
        start, end = chance.choice(words or [(0, 0)])
        at, size = chance.randint(start, end), chance.choice(SIZES)
        data = chance.choice(
            [
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at] + size + data[at + len(size) :],
                data[:start] + chance.choice(WORDS) + data[end:],
                data[:start] + chance.choice(WORDS) + data[end:],
                data[:at] + data[chance.randint(0, len(data)) :],
                data[:at],
            ]
        )
    return data


def fuzz(root):
    for name, make in SAMPLES.items():
        (folder := Path(root, name.replace(".", "-"))).mkdir()
        file, read = make(folder)
        assert read(), name
        sound, messages = file.read_bytes(), []
        for seed in range(ROUNDS):
            print(name, seed, flush=True)
            file.write_bytes(mutated(sound, random.Random(seed)))
            try:
                read()
            except PasserbyError as error:
                messages.append(str(error))
        assert [text for text in messages if text.count("\n") > 1 or root not in text] == []


def test_damaged_files_of_every_format(tmp_path):
    run_capped(fuzz, tmp_path, cpu_s=ROUNDS)
