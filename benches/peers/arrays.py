"""Elementwise expressions, views and reductions."""

from typing import Any

from .timing import (
    NUMPY,
    SHRINK,
    random,
    random_bytes,
    random_complex,
    report,
    report_compiled,
    report_each,
    report_torch,
    torch,
    xp,
)

LEN = (1 << 27) // SHRINK


def vsma(_: Any, b: Any, c: Any) -> Any:
    return b * 3.4 + c


def maps(b: Any, c: Any) -> None:
    report_each("vadd: b + c", lambda _, b, c: b + c, b, c)
    report_compiled("vsma: b * 3.4 + c", vsma, b, c)
    report_each("sin(b) * exp(c)", lambda xp, b, c: xp.sin(b) * xp.exp(c), b, c)
    levels, table, places = random_bytes(LEN), random(256), xp.arange(256, dtype=xp.float32)
    report_each("u8 to f32", lambda xp, x: xp.asarray(x, dtype=xp.float32) - 127.5, levels)
    report("gather from 256 by u8", NUMPY, table.take, levels)
    for case in ("gather from 256 by i32, checked", "the same, wrapped"):
        report(case, NUMPY, table.take, levels.astype("i"))
    report("interpolate in 256", NUMPY, lambda: xp.interp(abs(b) * 255, places, table))
    noise = xp.random.default_rng(1)
    report("uniform noise", NUMPY, noise.random, LEN, xp.float32)
    report_torch("uniform noise", lambda b: torch.rand_like(b), b)
    report("normal noise", NUMPY, noise.standard_normal, LEN, xp.float32)
    report_torch("normal noise", lambda b: torch.randn_like(b), b)
    z = random_complex(LEN // 2)

    def mix() -> Any:
        turns = (xp.arange(z.size) * 31 % 240).astype(xp.float32)
        return z * xp.exp(turns * xp.complex64(2j * xp.pi / 240))

    report("mix half as many with an oscillator", NUMPY, mix)


def views(b: Any, c: Any) -> None:
    m = b.reshape(-1, 8192)
    report_each("b[1..] - b[..-1]", lambda _, b: b[1:] - b[:-1], b)
    report_compiled("m + n.t(), rows of 8192", lambda _, m, n: m + n.T, m, c.reshape(8192, -1))
    report_each("m * row", lambda _, m, row: m * row, m, random(8192))
    for case, x in (("mirror pad by 3", m), ("mirror pad by 3, rows of 64", b.reshape(-1, 64))):
        report(case, NUMPY, xp.pad, x, 3, "reflect")
        report_torch(case, lambda x: torch.nn.functional.pad(x[None], (3, 3, 3, 3), "reflect"), x)


def reductions(b: Any, c: Any) -> None:
    m, pairs = b.reshape(-1, 16384), b.reshape(-1, 2)
    report_compiled("sum((b - c)²)", lambda xp, b, c: xp.sum((b - c) ** 2), b, c)
    report_compiled("row sums, rows of 16384", lambda _, m: m.sum(1), m)
    report_compiled("column sums", lambda _, m: m.sum(0), m)
    report_each("row sums of the transpose", lambda _, m: m.T.sum(1), m)
    report_each("row sums of pairs", lambda _, m: m.sum(1), pairs)
    report_each("column sums of pairs", lambda _, m: m.sum(0), pairs)
    report_each("argmax", lambda _, b: b.argmax(), b)
    report_each("variance", lambda _, b: b.var(), b)

    def differences(xp: Any, p: Any, q: Any) -> Any:
        return (xp.maximum(p, q) - xp.minimum(p, q)).sum()

    report_each("sum of absolute differences of u8", differences, random_bytes(LEN), random_bytes(LEN))


def run() -> None:
    b, c = random(LEN), random(LEN)
    maps(b, c)
    views(b, c)
    reductions(b, c)
    report_compiled("vsma on 16 elements", vsma, random(16), random(16))
