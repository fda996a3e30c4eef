import pytest

from mnema.record import kinds

EVENT = {"v": 1, "kind": "task.created", "at": "2024-02-29T23:59:59.999Z", "who": "w"}
EVENT |= {"signerFp": "f", "subject": "s", "payload": {"title": "t"}}
A, B = "a" * 64, "b" * 64


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("v", each) for each in (0, True, "1")),
        *(("at", f"{day}T00:00:00.000Z") for day in ("2023-02-29", "2100-02-29", "2024-13-01")),
        *(("at", f"2024-01-01T{rest}") for rest in ("24:00:00.000Z", "00:00:00Z")),
        *(("after", each) for each in ([], [B, A], [A, A], [A.upper()], A)),
        *(("subject", ""), ("which", None), ("run", 1), ("payload", [])),
    ],
)
def test_ill_typed_envelope(field, value):
    assert (
        kinds.shape_error(EVENT | {field: value})
        == f"the event has an empty or ill-typed {field!r}"
    )


@pytest.mark.parametrize(
    ("kind", "payload", "flaw"),
    [
        ("task.created", {}, "lacks 'title'"),
        ("task.created", {"title": "t", "more": "m"}, "has an extra field 'more'"),
        ("channel.switched", {"on": 1}, "has an empty or ill-typed 'on'"),
        ("check.declared", {"command": "c", "args": [""]}, "has an empty or ill-typed 'args'"),
        ("task.transitioned", {"to": None}, "has an empty or ill-typed 'to'"),
        ("task.transitioned", {"fields": {}}, "has an empty or ill-typed 'fields'"),
        ("task.transitioned", {"fields": {"x": "y"}}, "has an empty or ill-typed 'fields'"),
        ("task.transitioned", {"by": "d"}, "has an extra field 'by'"),
    ],
)
def test_flawed_payload(kind, payload, flaw):
    event = EVENT | {"kind": kind, "payload": payload}
    assert kinds.shape_error(event) == f"the payload of {kind} {flaw}"


def test_sound_events():
    assert kinds.shape_error(EVENT | {"after": [A, B], "which": "a", "run": "r"}) is None
    assert (
        kinds.shape_error(EVENT | {"kind": "x.new", "v": 7, "payload": {"a": [None, ""]}}) is None
    )
