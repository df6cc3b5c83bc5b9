"""Code that passes the static checks still cannot reach the interpreter, or exhaust it."""

import pytest

from tests.kit import blueprint, world_pack

# Each is an attribute that some object of Python's has, made legal here by being a field.
NAMES = [
    "format",
    "gi_frame",
    "f_globals",
    "func",
    "args",
    "table",
    "base",
    "values",
    "mro",
    "tzinfo",
]
REACHES = {
    "text_format": 'return same("{0.__class__}").format(person)',
    "generator_frame": "return same(x for x in [1]).gi_frame",
    "partial_function": "return same(max).func",
    "maker_table": "return same(Person).table",
    "row_base": "return same(person).base",
    "row_table": "return same(person).table",
    "record_values": "return same(Pair(left=1)).values",
    "class_mro": "return same(date).mro()",
    "fake_internals": 'return same("a".upper).args',
    "function_attribute": "same(same).format = 1",
    "function_text": "return str(same)",
    "function_in_text": 'return f"{[same]!r}"',
    "function_result": "return same",
    "percent_format": 'return "%999999999d" % 1',
    "time_zone": 'return now().strftime("%s %Z")',
    "change_constant": "same(SIZES).append(1)",
    "change_nested_constant": 'same(TABLE["a"])[0] = 2',
    "extend_constant": "xs = SIZES\n    xs += [1]",
    "change_default": "remember()",
    "change_field": 'same(person.tags).append("x")',
}
EXHAUSTS = {
    "spin": "while True:\n        pass",
    "long_range": "return sum(range(1000000000000))",
    "range_list": "return list(range(1000000000000))",
    "range_search": 'return "a" in range(1000000000000)',
    "range_star": "return [*range(1000000000000)]",
    "range_rest": "first, *rest = range(1000000000000)",
    "range_loop": "ns = range(1000000000000)\n    return [n for n in ns if n < 0]",
    "growing_loop": "ns = [1]\n    return [ns.append(n) for n in ns]",
    "range_result": "return range(1000000000000)",
    "repeat_text": 'return "ab" * 1000000000000',
    "repeat_list": "return [0] * 1000000000000",
    "double_text": 's = "a"\n    while True:\n        s += s',
    "double_list": "xs = [1]\n    while True:\n        xs += xs",
    "double_number": "n = 2\n    while True:\n        n *= n",
    "wide_text": 'return "a".center(1000000000000)',
    "wide_format": 'return f"{1:1000000000000}"',
    "replace_text": 's = "a" * 90000\n    return s.replace("a", s)',
    "join_text": 's = "a" * 90000\n    return s.join([s] * 9000)',
    "vast_decimal": 'return int(Decimal("1e999999"))',
    "vast_decimal_text": "return f\"{Decimal('1e999999'):f}\"",
    "shared_compare": "return tower() == tower()",
    "shared_search": "return tower() in [tower()]",
    "shared_key": "return {tower(): 1}",
    "shared_slice_key": "return {1: 1}[tower():]",
    "shared_sort": "return len(sorted([tower(), tower()]))",
    "shared_text": "return str(tower())",
    "shared_result": "return tower()",
    "self_call": "f = lambda g: g(g)\n    return f(f)",
    "deep_zip": "z = [1]\n    while True:\n        z = zip(z)",
    "many_rows": 'while True:\n        Cup(owner=person, colour="a", size=1)',
}
GIVES = {
    "half_up": (
        '[round(Decimal("2.5")), round(Decimal("0.125"), 2), round(25, -1)]',
        [3, 0.13, 30],
    ),
    "division": ("[7 / 2, 7 // 2, timedelta(hours=36) / timedelta(days=1)]", [3.5, 3, 1.5]),
    "seconds": ("timedelta(minutes=2).total_seconds()", 120),
    "text": (
        "f\"{person} {Decimal('1234.5'):,.2f} {now():%d %b} {'a'!r}\"",
        "P-0 1,234.50 02 Mar 'a'",
    ),
    "distinct": ("list(dict.fromkeys([c.colour for c in person.cups]))", ["red", "blue", "green"]),
    "lazy_any": ("any(1 // n for n in [1, 0])", True),
    "literal": ("list(Literal['a', 'b'])", ["a", "b"]),
    "field_and_method": ('[Odd(format="x", values=3).values, {"a": 1}.values()]', [3, [1]]),
    "pairs": ("[n * x for n, x in enumerate(reversed(SIZES), 1)][::-1]", [2, 2]),
}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    bodies = REACHES | EXHAUSTS | {name: f"return {code}" for name, (code, _) in GIVES.items()}
    tools = [
        f'@tool\ndef {n}(person: Person) -> Any:\n    """A."""\n    {b}\n'
        for n, b in bodies.items()
    ]
    fields = "".join(
        f"    {name}: str | int | None = None\n".replace(
            "str | int", "int" if name == "values" else "str"
        )
        for name in NAMES
    )
    helpers = """
        SIZES = [1, 2]
        TABLE = {"a": [1]}
        class Pair(Record):
            left: int
        def same(value: Any) -> Any:
            return value
        def remember(seen: list[int] = []) -> None:
            seen.append(1)
        def tower() -> Any:
            value: Any = (1,)
            for _ in range(18):
                value = (value, value, value, value)
            return value
    """
    source = blueprint(f"class Odd(Record):\n{fields}", helpers, *tools)
    return world_pack(tmp_path_factory.mktemp("sandbox"), source)


@pytest.mark.parametrize("name", [*REACHES, *EXHAUSTS])
def test_the_call_fails_and_changes_nothing(pack, name):
    episode = pack.start()
    result = episode.call(name, {"person_id": "P-0"})
    assert result.error.startswith("The service could not process this call")
    assert "0x" not in result.error
    assert episode.changes() == []


@pytest.mark.parametrize("name", GIVES)
def test_an_expression_gives_what_the_manual_says(pack, name):
    assert pack.start().call(name, {"person_id": "P-0"}).value == GIVES[name][1]
