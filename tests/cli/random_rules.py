"""Draws typed programs, each as text and as a NumPy function that follows GLSL's specification.

A value has a row for each particle and a column for each part. Functions take the variables and a
mask of the particles that get that far. Only IEEE operations are drawn, and no divisor is zero,
since rules may change the sign of one.
"""

import operator
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

F = np.float32
FLOATS = ["float", "vec2", "vec3", "vec4"]
TYPES = [*FLOATS, "float", "int", "bool"]
LEVELS = ["?", "||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
RANKS = {symbol: rank for rank, level in enumerate(LEVELS) for symbol in level.split()}
PREFIX, ATOM = len(LEVELS), len(LEVELS) + 1


def width(kind):
    return FLOATS.index(kind) + 1 if kind in FLOATS else 1


def cast(value, kind):
    return value.astype({"int": np.int32, "bool": bool}.get(kind, F))


def dot(a, b):
    return np.add.accumulate(a * b, axis=1)[:, -1:]


def cross(a, b):
    return a[:, [1, 2, 0]] * b[:, [2, 0, 1]] - a[:, [2, 0, 1]] * b[:, [1, 2, 0]]


def least(a, b):
    return np.where(b < a, b, a)


def most(a, b):
    return np.where(a < b, b, a)


def smoothstep(x):
    t = np.fmin(np.fmax((x + F(1)) / F(3), F(0)), F(1))
    return t * t * (F(3) - F(2) * t)


def refract(i, n, eta):
    k = F(1) - eta * eta * (F(1) - dot(n, i) * dot(n, i))
    return np.where(k < 0, F(0) * i, eta * i - (eta * dot(n, i) + np.sqrt(k)) * n)


def normalize(a):
    return a * np.where(dot(a, a) < np.finfo(F).tiny, F(0), F(1) / np.sqrt(dot(a, a)))


def quotient(a, b):
    return cast(np.where(b == 0, 0, np.trunc(a / np.where(b == 0, 1, b))).astype(np.int64), "int")


def to_int(a):
    return cast(np.nan_to_num(a.astype(float)).clip(-(2**31), 2**31 - 1), "int")


def joined(*parts):
    return np.hstack([cast(part, "float") for part in parts])


ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ON_INTS = {
    **ARITHMETIC,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "/": quotient,
    "%": lambda a, b: a - quotient(a, b) * b,
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
}
COMPARISONS = {"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal}
COMPARISONS |= {"==": np.equal, "!=": np.not_equal}

# The result's type, the text, the arguments' types, and the meaning. T is any of FLOATS.
CALLS = [
    *[("T", f"{f.__name__}({{}})", "T", f) for f in (np.sign, np.floor, np.ceil, np.trunc, abs)],
    ("T", "round({})", "T", np.rint),
    ("T", "roundEven({} * .5)", "T", lambda a: np.rint(a * F(0.5))),
    ("T", "fract({})", "T", lambda a: a - np.floor(a)),
    ("T", "mod({}, -1.3)", "T", lambda a: a - F(-1.3) * np.floor(a / F(-1.3))),
    ("T", "({} / (abs({}) + .1))", "T T", lambda a, b: a / (abs(b) + F(0.1))),
    ("T", "min({}, {})", "T T", least),
    ("T", "max({}, {})", "T float", most),
    ("T", "clamp({}, {}, {})", "T float T", lambda a, b, c: least(most(a, b), c)),
    ("T", "mix({}, {}, {})", "T T float", lambda a, b, c: a * (F(1) - c) + b * c),
    ("T", "mix({}, {}, {})", "T T bool", lambda a, b, c: np.where(c, b, a)),
    ("T", "step({}, {})", "float T", lambda a, b: cast(~(b < a), "float")),
    ("T", "smoothstep(-1, 2, {})", "T", smoothstep),
    ("T", "fma({}, {}, {})", "T T T", lambda a, b, c: a * b + c),
    ("T", "sqrt(abs({}))", "T", lambda a: np.sqrt(abs(a))),
    ("T", "inversesqrt(abs({}) + 1)", "T", lambda a: F(1) / np.sqrt(abs(a) + F(1))),
    ("T", "pow({}, 2)", "T", lambda a: a * a),
    ("T", "radians({})", "T", lambda a: a * F(np.pi / 180)),
    ("T", "degrees({})", "T", lambda a: a * F(180 / np.pi)),
    ("T", "normalize({})", "T", normalize),
    ("T", "reflect({}, {})", "T T", lambda i, n: i - F(2) * dot(n, i) * n),
    ("T", "refract({}, {}, {})", "T T float", refract),
    ("T", "faceforward({}, {}, {})", "T T T", lambda n, i, r: np.where(dot(r, i) < 0, n, -n)),
    ("float", "dot({}, {})", "T T", dot),
    ("float", "length({})", "vec3", lambda a: np.sqrt(dot(a, a))),
    ("float", "distance({}, {})", "vec2 vec2", lambda a, b: np.sqrt(dot(a - b, a - b))),
    ("float", "float({})", "int", joined),
    ("float", "float({})", "bool", joined),
    ("float", "float({})", "T", lambda a: a[:, :1]),
    ("vec2", "vec2({}, {})", "int float", joined),
    ("vec2", "vec2({})", "vec4", lambda a: a[:, :2]),
    ("vec3", "vec3({})", "float", lambda a: joined(a, a, a)),
    ("vec3", "vec3({}, {})", "bool vec2", joined),
    ("vec3", "cross({}, {})", "vec3 vec3", cross),
    (
        "vec3",
        "rotate({}, {})",
        "vec3 vec4",
        lambda v, q: v + F(2) * cross(q, cross(q, v) + q[:, 3:] * v),
    ),
    ("vec4", "vec4({}, {})", "vec3 float", joined),
    ("int", "int({})", "float", to_int),
    ("int", "int({})", "bool", lambda a: cast(a, "int")),
    ("int", "(~{})", "int", np.invert),
    ("int", "abs({})", "int", abs),
    ("int", "sign({})", "int", np.sign),
    ("int", "clamp({}, {}, {})", "int int int", lambda a, b, c: least(most(a, b), c)),
    ("bool", "bool({})", "int", lambda a: a != 0),
    ("bool", "bool({})", "float", lambda a: a != 0),
    ("bool", "isnan(sqrt({}))", "float", lambda a: ~(a >= 0)),
    ("bool", "isinf({} * 2e38)", "float", lambda a: np.isinf(a * F(2e38))),
    ("bool", "({} == {})", "T T", lambda a, b: (a == b).all(axis=1, keepdims=True)),
    ("bool", "({} != {})", "bool bool", np.not_equal),
]


class Code(NamedTuple):
    text: str
    run: Callable  # a statement's gives the mask of those that go on
    rank: int = ATOM

    def within(self, rank):
        """With only the brackets that it needs."""
        return self.text if self.rank >= rank else f"({self.text})"


def constant(text, value, kind):
    return Code(text, lambda _, on: cast(np.full(on.shape, value), kind))


def variable(name):
    return Code(name, lambda v, _: v[name])


def binary(symbol, meaning, a, b, kind):
    def run(v, on):
        left = cast(a.run(v, on), kind)
        on = on & left if symbol == "&&" else on & ~left if symbol == "||" else on
        return meaning(left, cast(b.run(v, on), kind))

    rank = RANKS[symbol]
    return Code(f"{a.within(rank)} {symbol} {b.within(rank + 1)}", run, rank)


def declaration(kind, name, value):
    def run(v, on):
        v[name] = value.run(v, on)
        return on

    return Code(f"{kind} {name} = {value.text};", run)


def sequence(statements):
    def run(v, on):
        for statement in statements:
            on = statement.run(v, on)
        return on

    return Code("\n".join(statement.text for statement in statements), run)


class Author:
    """`names` gives the type of each variable in scope. Only those of `v` are assigned to."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.names = {"a": "float", "b": "float", "id": "int"}
        self.functions = []
        self.count = 0

    def new_name(self, letter):
        self.count += 1
        return f"{letter}{self.count}"

    def leaf(self, kind):
        known = [name for name, its in self.names.items() if its == kind]
        if known and self.dice.random() < 0.7:
            return variable(self.dice.choice(known))
        if kind == "bool":
            holds = self.dice.random() < 0.5
            return constant(str(holds).lower(), holds, kind)
        if kind in ("int", "float"):
            numbers = [0, 1, 2, 3, 7, 2**31 - 1] if kind == "int" else [0.0, 1.0, 0.1, 2.5, 1e-3]
            number = self.dice.choice(numbers)
            return constant(str(number), number, kind)
        parts = [self.leaf("float") for _ in range(width(kind))]
        return self.apply(f"{kind}({', '.join(['{}'] * len(parts))})", joined, parts)

    def apply(self, text, meaning, arguments):
        return Code(
            text.format(*(argument.within(PREFIX) for argument in arguments)),
            lambda v, on: meaning(*[argument.run(v, on) for argument in arguments]),
        )

    def value(self, kind, depth=3):
        if depth <= 0:
            return self.leaf(kind)
        forms = [self.operation] * 4 + [self.call] * 3 + [self.choice, self.prefix, self.own_call]
        forms += [self.swizzle] if kind in FLOATS else []
        return self.dice.choice(forms)(kind, depth - self.dice.choice([1, 1, 1, 2]))

    def operation(self, kind, depth):
        kinds, table = [kind, kind], ON_INTS
        if kind == "bool" and self.dice.random() < 0.4:
            table = {"&&": operator.and_, "||": operator.or_, "^^": operator.xor}
        elif kind == "bool":
            kinds, table = self.dice.choices(["float", "int"], k=2), COMPARISONS
            kind = "float" if "float" in kinds else "int"
        elif kind in FLOATS:
            kinds = self.dice.sample([kind, self.dice.choice([kind, kind, "float", "int"])], 2)
            table = ARITHMETIC
        symbol = self.dice.choice(list(table))
        return binary(symbol, table[symbol], *[self.value(its, depth) for its in kinds], kind)

    def call(self, kind, depth):
        rows = [row for row in CALLS if row[0] == kind or (row[0] == "T" and kind in FLOATS)]
        result, text, kinds, meaning = self.dice.choice(rows)
        kinds = kinds.replace("T", kind if result == "T" else self.dice.choice(FLOATS))
        return self.apply(text, meaning, [self.value(its, depth) for its in kinds.split()])

    def choice(self, kind, depth):
        test, yes, no = (self.value(its, depth) for its in ("bool", kind, kind))

        def run(v, on):
            holds = test.run(v, on)
            return np.where(holds, yes.run(v, on & holds), no.run(v, on & ~holds))

        return Code(f"{test.within(1)} ? {yes.text} : {no.text}", run, 0)

    def prefix(self, kind, depth):
        text, meaning = ("!{}", np.invert) if kind == "bool" else ("- {}", np.negative)
        return self.apply(text, meaning, [self.value(kind, depth)])._replace(rank=PREFIX)

    def letters(self, places):
        letters = self.dice.choice(["xyzw", "rgba", "stpq"])
        return "." + "".join(letters[place] for place in places)

    def swizzle(self, kind, depth):
        source = self.dice.choice(FLOATS[1:])
        whole = self.value(source, depth)
        places = self.dice.choices(range(width(source)), k=width(kind))
        text = whole.within(ATOM) + self.letters(places)
        return Code(text, lambda v, on: whole.run(v, on)[:, places])

    def own_call(self, kind, depth):
        fitting = [function for function in self.functions if function[0] == kind]
        if not fitting:
            return self.operation(kind, depth)
        _, name, parameters, body = self.dice.choice(fitting)
        arguments = [self.value(its, depth) for its in parameters.values()]

        def run(v, on):
            own = {p: given.run(v, on) for p, given in zip(parameters, arguments, strict=True)}
            own = {**v, **own, "result": cast(np.zeros((len(on), width(kind))), kind)}
            own["calls"] = own["calls"] + on
            body.run(own, on)
            v["calls"] = own["calls"]
            return own["result"]

        return Code(f"{name}({', '.join(given.text for given in arguments)})", run)

    def declare(self, kind, depth=3):
        name = self.new_name("v")
        code = declaration(kind, name, self.value(kind, depth))
        self.names[name] = kind
        return code

    def assign(self):
        name = self.dice.choice([name for name in self.names if name[0] == "v"])
        kind, target, places = self.names[name], name, [0]
        if kind in FLOATS[1:]:
            places = self.dice.sample(range(width(kind)), self.dice.randint(1, width(kind)))
            kind, target = FLOATS[len(places) - 1], name + self.letters(places)
        table = {"": lambda _, b: b, **{"int": ON_INTS, "bool": {}}.get(kind, ARITHMETIC)}
        symbol, value = self.dice.choice(list(table)), self.value(kind)

        def run(v, on):
            changed = v[name].copy()
            changed[:, places] = table[symbol](changed[:, places], value.run(v, on))
            v[name] = np.where(on, changed, v[name])
            return on

        return Code(f"{target} {symbol}= {value.text};", run)

    def jump(self, word):
        """`word` is break, continue, or the type to return."""
        value = self.value(word, 2) if word in TYPES else None

        def run(v, on):
            if value:
                v["result"] = np.where(on, value.run(v, on), v["result"])
            else:
                v[word] = v[word] | on
            return np.zeros_like(on)

        return Code(f"return {value.text};" if value else f"{word};", run)

    def block(self, depth, jumps, may_end_in_jump=True):
        outer = dict(self.names)
        statements = [self.statement(depth, jumps) for _ in range(self.dice.randint(1, 3))]
        if jumps and may_end_in_jump and self.dice.random() < 0.4:
            statements.append(self.jump(self.dice.choice(jumps)))
        self.names = outer
        body = sequence(statements)
        return body._replace(text=f"{{\n{body.text}\n}}")

    def branch(self, depth, jumps):
        test, yes = self.operation("bool", 1), self.block(depth, jumps)
        no = self.dice.choice([self.block, self.block, self.branch, None])
        no = no and no(depth, jumps)

        def run(v, on):
            holds = test.run(v, on)
            return yes.run(v, on & holds) | (no.run(v, on & ~holds) if no else on & ~holds)

        return Code(f"if ({test.text}) {yes.text}" + (f" else {no.text}" if no else ""), run)

    def loop(self, depth, jumps):
        name, turns = self.new_name("i"), self.dice.randint(0, 3)
        self.names[name] = "int"
        test = (
            self.operation("bool", 1) if self.dice.random() < 0.3 else constant("true", 1, "bool")
        )
        body = self.block(depth, [*jumps, "break", "continue"], may_end_in_jump=False)
        del self.names[name]

        def run(v, on):
            outer = {word: v.get(word) for word in ("break", "continue")}
            v["break"] = np.zeros_like(on)
            for turn in range(turns):
                v[name], v["continue"] = np.full(on.shape, turn, np.int32), np.zeros_like(on)
                holds = test.run(v, on)
                v["break"] = v["break"] | on & ~holds
                on = body.run(v, on & holds) | v["continue"]
            on = on | v["break"]
            v.update(outer)
            return on

        head = f"int {name} = 0; {name} < {turns} && ({test.text}); {name}++"
        return Code(f"for ({head}) {body.text}", run)

    def statement(self, depth, jumps):
        if depth > 0 and self.dice.random() < 0.6:
            return self.dice.choice([self.branch, self.branch, self.loop])(depth - 1, jumps)
        return self.declare(self.dice.choice(TYPES)) if self.dice.random() < 0.2 else self.assign()

    def define(self):
        outer = dict(self.names)
        kind, name = self.dice.choice(TYPES), self.new_name("f")
        parameters = {self.new_name("v"): its for its in self.dice.choices(TYPES, k=2)}
        self.names.update(parameters)
        body = sequence([self.statement(2, [kind]), self.jump(kind)])
        self.names = outer
        head = ", ".join(f"{its} {parameter}" for parameter, its in parameters.items())
        text = f"{kind} {name}({head}) {{ calls++;\n{body.text}\n}}"
        return (kind, name, parameters, body), Code(text, lambda _, on: on)

    def total(self, names):
        """A vec4 to which each variable adds. Of an int it takes the bits that a float can hold."""
        total = self.apply("vec4({})", lambda n: joined(n, n, n, n), [variable("calls")])
        for name in names:
            kind = self.names[name]
            if kind == "int":
                part = self.apply("({} % 1021)", lambda a: np.fmod(a, 1021), [variable(name)])
            elif kind == "bool":
                part = self.apply("float({})", joined, [variable(name)])
            else:
                places = [place % width(kind) for place in range(4)]
                text = "{}" + self.letters(places)
                part = self.apply(text, lambda a, places=places: a[:, places], [variable(name)])
                # So that a huge value does not hide the others' last bits.
                part = self.apply("fract({})", lambda a: a - np.floor(a), [part])
            total = binary("+", operator.add, total, part, "float")
        return total

    def program(self, variables, statements):
        """It leaves its result in the vec4 `total`."""
        parts = [declaration("int", "calls", constant("0", 0, "int"))]
        defined = [self.define() for _ in range(2 if statements else 0)]
        self.functions = [function for function, _ in defined]
        parts += [code for _, code in defined]
        parts += [self.declare(self.dice.choice(TYPES), 2) for _ in range(variables)]
        parts += [self.statement(3, []) for _ in range(statements)]
        own = [name for name in self.names if name[0] == "v"]
        return sequence([*parts, declaration("vec4", "total", self.total(own[::-1]))])
